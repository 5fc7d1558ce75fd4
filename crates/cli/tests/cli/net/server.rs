//! An HTTP server on this machine that behaves as a path's first part says.

use std::{
    io::{self, BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    sync::Arc,
    thread,
};

use rustls::{
    ServerConfig, ServerConnection, StreamOwned,
    pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
};

/// The certificate of 127.0.0.1, which signs itself, and its key. Nothing but these tests trusts it.
pub const IDENTITY: &str = include_str!("localhost.pem");

/// Handles one numbered connection after another until the tests end, and returns the server's URL.
pub fn listen(
    scheme: &str,
    handle: impl Fn(TcpStream, usize) -> io::Result<()> + Send + 'static,
) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("{scheme}://{}", listener.local_addr().unwrap());
    // The client may leave at any point.
    let connections = move || {
        listener.incoming().zip(0..).for_each(|(it, number)| drop(handle(it.unwrap(), number)))
    };
    thread::spawn(connections);
    url
}

pub fn serve(file: Vec<u8>) -> String {
    listen("http", move |stream, number| answer(stream, &file, number))
}

pub fn serve_with_tls(file: Vec<u8>) -> String {
    let certificate = CertificateDer::from_pem_slice(IDENTITY.as_bytes()).unwrap();
    let key = PrivateKeyDer::from_pem_slice(IDENTITY.as_bytes()).unwrap();
    #[expect(deprecated, reason = "it is the one that the program has")]
    let settings =
        ServerConfig::builder_with_provider(rustls::crypto::ring::default_provider().into());
    let settings = settings.with_safe_default_protocol_versions().unwrap().with_no_client_auth();
    let settings = Arc::new(settings.with_single_cert(vec![certificate], key).unwrap());
    listen("https", move |stream, number| {
        let connection = ServerConnection::new(Arc::clone(&settings)).unwrap();
        answer(StreamOwned::new(connection, stream), &file, number)
    })
}

/// A SOCKS5 proxy that connects nowhere, and answers each request itself.
pub fn serve_as_proxy(file: Vec<u8>) -> String {
    listen("socks5", move |mut stream, number| {
        let mut greeting = [0; 2];
        stream.read_exact(&mut greeting)?;
        stream.read_exact(&mut vec![0; greeting[1].into()])?;
        stream.write_all(&[5, 0])?;
        // A request for an IPv4 address, and a reply that it has succeeded.
        stream.read_exact(&mut [0; 10])?;
        stream.write_all(&[5, 0, 0, 1, 127, 0, 0, 1, 0, 0])?;
        answer(stream, &file, number)
    })
}

fn answer(mut stream: impl Read + Write, file: &[u8], number: usize) -> io::Result<()> {
    let lines = BufReader::new(&mut stream).lines().map_while(Result::ok);
    let request: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    let path = request.first().and_then(|line| line.split(' ').nth(1)).unwrap_or("/");
    let (behaviour, name) = path[1..].split_once('/').unwrap_or_default();
    let behaviour =
        if behaviour == "flaky" { ["busy", "cut", "good"][number % 3] } else { behaviour };
    let whole = format!("200 OK\r\nContent-Length: {}", file.len());
    let moved = |to| format!("302 Found\r\nContent-Length: 0\r\nLocation: /{to}/{name}");
    let (half, mut damaged) = (&file[..file.len() / 2], file.to_vec());
    damaged[file.len() / 2] ^= 1;
    let (head, body): (String, &[u8]) = match behaviour {
        "good" if name.starts_with("nn-") && name.ends_with(".nnue") => (whole, file),
        "busy" => ("429 Too Many Requests\r\nContent-Length: 0".into(), &[]),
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
        _ => stream.flush(),
    }
}
