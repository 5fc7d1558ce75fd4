//! Answers a game with its review within a second: `curl --data-binary @game.pgn 127.0.0.1:8080`.

use std::time::{Duration, Instant};
use std::{error::Error, io::Read, thread};

use kibitzer::{Analyst, Engine, Report, Request, Settings, pgn::Reader};
use tiny_http::{Response, Server};

type Failure = Box<dyn Error + Send + Sync>;

fn main() -> Result<(), Failure> {
    serve(&Server::http("127.0.0.1:8080")?, Duration::from_secs(1))
}

/// Takes four requests at a time, which share one analyst.
fn serve(server: &Server, time: Duration) -> Result<(), Failure> {
    let analyst = Analyst::new(Engine::new(), Settings::default())?;
    let work = || {
        for mut request in server.incoming_requests() {
            let (status, text) = match review(&analyst, request.as_reader(), time) {
                Ok(report) => (200, report.to_json()),
                Err(error) => (400, error.to_string()),
            };
            // A client that has gone needs no answer.
            let _ = request.respond(Response::from_string(text).with_status_code(status));
        }
    };
    thread::scope(|scope| (0..4).for_each(|_| drop(scope.spawn(work))));
    Ok(())
}

fn review(analyst: &Analyst, body: impl Read, time: Duration) -> Result<Report, Failure> {
    let game = Reader::new(body).next().ok_or("there is no game")??;
    let request = Request::new().with_deadline(Instant::now() + time);
    let analysis = analyst.analyse_with(&game, &request)?;
    Ok(Report::new(1, game, analysis)?)
}

#[test]
fn it_answers_a_game_and_refuses_nonsense() {
    use std::{io::Write, net::TcpStream};
    let server = Server::http("127.0.0.1:0").unwrap();
    let address = server.server_addr().to_ip().unwrap();
    thread::spawn(move || serve(&server, Duration::from_millis(50)));
    let post = |pgn: &str| {
        let mut stream = TcpStream::connect(address).unwrap();
        write!(stream, "POST / HTTP/1.0\r\nContent-Length: {}\r\n\r\n{pgn}", pgn.len()).unwrap();
        std::io::read_to_string(stream).unwrap()
    };
    assert!(post("1. f3 e5 2. g4 Qh4#").contains("Allows mate by Qh4#."));
    assert!(post("1. e4 e9 *").starts_with("HTTP/1.0 400"));
}
