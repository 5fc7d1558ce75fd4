//! An HTTP server on this machine that behaves as a path's first part says.

use std::{
    io::{self, BufRead, BufReader, Write},
    net::{TcpListener, TcpStream},
    thread,
};

/// Serves `file` until the tests end, and returns the server's URL.
pub fn serve(file: Vec<u8>) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    // The client may leave at any point.
    thread::spawn(move || listener.incoming().for_each(|it| drop(answer(&it.unwrap(), &file))));
    url
}

fn answer(mut stream: &TcpStream, file: &[u8]) -> io::Result<()> {
    let lines = BufReader::new(stream).lines().map_while(Result::ok);
    let request: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    let path = request.first().and_then(|line| line.split(' ').nth(1)).unwrap_or("/");
    let (behaviour, name) = path[1..].split_once('/').unwrap_or_default();
    let whole = format!("200 OK\r\nContent-Length: {}", file.len());
    let moved = |to| format!("302 Found\r\nContent-Length: 0\r\nLocation: /{to}/{name}");
    let (half, mut damaged) = (&file[..file.len() / 2], file.to_vec());
    damaged[file.len() / 2] ^= 1;
    let (head, body): (String, &[u8]) = match behaviour {
        "good" if name.starts_with("nn-") && name.ends_with(".nnue") => (whole, file),
        "moved" => (moved("good"), &[]),
        "circle" => (moved("circle"), &[]),
        "damaged" => (whole, &damaged),
        "cut" | "stall" => (whole, half),
        "cut-unsized" => ("200 OK".into(), half),
        "endless" => ("200 OK".into(), file),
        "silent" => return io::copy(&mut stream, &mut io::sink()).map(drop),
        _ => ("404 Not Found\r\nContent-Length: 0".into(), &[]),
    };
    write!(stream, "HTTP/1.1 {head}\r\nConnection: close\r\n\r\n")?;
    stream.write_all(body)?;
    match behaviour {
        "stall" => io::copy(&mut stream, &mut io::sink()).map(drop),
        "endless" => loop {
            stream.write_all(file)?;
        },
        _ => Ok(()),
    }
}
