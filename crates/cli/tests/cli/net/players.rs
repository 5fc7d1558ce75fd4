//! A player's games, always `--from` a server that the test has started.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    sync::{Arc, Mutex},
    time::Instant,
};

use serde_json::json;

use super::{names::User, server::listen};
use crate::support::Ran;

/// Noon of 31 May 2024, when game 0 began. Each next pair of games began a day before.
const LATEST: u64 = 1_717_156_800;
const DAY: u64 = 86_400;

fn began(number: u64) -> u64 {
    LATEST - number / 2 * DAY
}

/// White wins every third game.
fn game(number: u64) -> String {
    let time = std::time::UNIX_EPOCH + std::time::Duration::from_secs(began(number));
    let date = humantime::format_rfc3339(time).to_string()[..10].replace('-', ".");
    let result = if number.is_multiple_of(3) { "1-0" } else { "0-1" };
    format!(
        "[Event \"{number}\"]\n[White \"Ann\"]\n[Result \"{result}\"]\n[UTCDate \"{date}\"]\n\
         [UTCTime \"12:00:00\"]\n\n1. e4 {{ [%clk 0:03:00] }} e5 {result}\n\n\n"
    )
}

fn numbers(pgn: &str) -> Vec<u64> {
    pgn.lines()
        .filter_map(|it| it.strip_prefix("[Event \"")?.split('"').next()?.parse().ok())
        .collect()
}

fn ok(body: &str) -> String {
    format!("200 OK\r\nContent-Length: {}\r\n\r\n{body}", body.len())
}

fn status(head: &str) -> String {
    format!("{head}\r\nContent-Length: 0\r\n\r\n")
}

/// As Lichess answers for a player of 250 games.
fn lichess(path: &str) -> String {
    let value =
        |key| path.split(['?', '&']).find_map(|it| it.strip_prefix(key)?.parse::<u64>().ok());
    let times = value("since=").unwrap_or(0)..=value("until=").unwrap_or(u64::MAX);
    let games = (0..250).filter(|&number| times.contains(&(1000 * began(number) + 500)));
    ok(&String::from_iter(games.take(value("max=").unwrap() as usize).map(game)))
}

/// A reply that ends in the middle of its fourth game.
fn cut(reply: String) -> String {
    reply[..reply.match_indices("1. e4").nth(3).map_or(reply.len(), |it| it.0)].into()
}

struct Site {
    url: String,
    requests: Arc<Mutex<Vec<String>>>,
    user: User,
}

impl Site {
    /// `answer` gets the request's number, its path and the site's address.
    fn new(answer: impl Fn(usize, &str, &str) -> String + Send + 'static) -> Self {
        let requests = Arc::<Mutex<Vec<_>>>::default();
        let log = Arc::clone(&requests);
        let url = listen("http", move |mut stream, number| {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let request = Vec::from_iter(lines.take_while(|line| !line.is_empty())).join("\n");
            let own = format!("http://{}", stream.local_addr()?);
            let reply = answer(number, request.split(' ').nth(1).unwrap(), &own);
            log.lock().unwrap().push(request);
            write!(stream, "HTTP/1.1 {}", reply.replacen("\r\n", "\r\nConnection: close\r\n", 1))
        });
        Self { url, requests, user: User::new() }
    }

    fn run(&self, words: &str) -> Ran {
        self.requests.lock().unwrap().clear();
        self.user.run(&Vec::from_iter(words.split(' ').chain(["--from", &self.url])))
    }

    fn games(&self, words: &str) -> Vec<u64> {
        let ran = self.run(words);
        assert_eq!(ran.status, 0, "{}", ran.stderr);
        numbers(&ran.stdout)
    }

    fn failure(&self, words: &str) -> String {
        let ran = self.run(words);
        assert_eq!((ran.status, &*ran.stdout), (1, ""), "{}", ran.stderr);
        ran.stderr
    }

    fn requests(&self) -> Vec<String> {
        self.requests.lock().unwrap().clone()
    }
}

#[test]
fn lichess_gives_the_latest_games_that_meet_the_conditions() {
    let site = Site::new(|_, path, _| lichess(path));
    assert_eq!(site.games("games --lichess Ann --contact ann@example.org"), Vec::from_iter(0..100));
    let [request] = &site.requests()[..] else { panic!("{:?}", site.requests()) };
    assert!(request.starts_with("GET /api/games/user/Ann?max=100&clocks=true "), "{request}");
    assert!(request.contains("accept: application/x-chess-pgn"), "{request}");
    assert!(request.contains("Kibitzer/") && request.contains("(ann@example.org)"), "{request}");

    assert_eq!(site.games("games --lichess Ann --games 1000"), Vec::from_iter(0..250));
    assert_eq!(site.games("games --lichess Ann --result 1-0"), Vec::from_iter((0..250).step_by(3)));
    assert_eq!(
        site.games("games --lichess Ann --since 2024-04-29 --until 2024-04"),
        [62, 63, 64, 65]
    );
    assert_eq!(site.requests().len(), 1);
    assert!(
        site.failure("games --lichess Ann --since 2025")
            .contains("no game of Ann on Lichess meets")
    );
}

#[test]
fn a_review_of_fetched_games_is_that_of_their_file() {
    let site = Site::new(|_, path, _| lichess(path));
    let fetched = site.run("analyse --lichess Ann --games 2 --nodes 100 --format pgn");
    site.user.write("games.pgn", (game(0) + &game(1)).as_bytes());
    let read = site.user.output(&["analyse", "games.pgn", "--nodes", "100", "--format", "pgn"]);
    assert_eq!((fetched.status, numbers(&read), fetched.stdout), (0, vec![0, 1], read));

    let wins = "analyse --lichess Ann --games 2 --result 1-0 --nodes 100 --format pgn";
    assert_eq!(site.games(wins), [0, 3]);
    assert_eq!(site.user.run(&["analyse", "games.pgn", "--result", "1-0"]).status, 2);
}

#[test]
fn other_variants_are_left_out() {
    let variant = game(0).replace("[White", "[Variant \"Atomic\"]\n[White");
    let site = Site::new(move |_, _, _| ok(&(variant.clone() + &game(1))));
    assert_eq!(site.games("games --lichess Ann"), [1]);
}

#[test]
fn a_cut_connection_and_a_busy_site_lose_and_repeat_nothing() {
    let site = Site::new(|number, path, _| match number {
        1 => status("429 Too Many Requests\r\nRetry-After: 2"),
        // Without a length, only the text shows the cut.
        2 => cut(lichess(path)).replacen("Content-Length", "X", 1),
        _ => cut(lichess(path)),
    });
    let started = Instant::now();
    assert_eq!(site.games("games --lichess Ann --games 12"), Vec::from_iter(0..12));
    assert!(started.elapsed().as_secs() >= 2);
}

#[test]
fn what_has_arrived_is_written_but_replaces_no_file() {
    let site = Site::new(|_, path, _| match path.contains("until") {
        false => cut(lichess(path)),
        true => status("400 Bad Request"),
    });
    let ran = site.run("games --lichess Ann");
    assert_eq!((ran.status, numbers(&ran.stdout)), (1, vec![0, 1, 2]));
    assert!(ran.stderr.contains("400; going on with the latest 3"), "{}", ran.stderr);

    let file = site.user.write("old.pgn", game(7).as_bytes());
    assert!(site.failure("games --lichess Ann -o old.pgn").contains("--overwrite"));
    assert!(site.requests().is_empty());
    assert!(site.failure("games --lichess Ann -o old.pgn --overwrite").contains("cannot fetch"));
    assert_eq!(fs::read_to_string(file).unwrap(), game(7));
}

#[test]
fn chess_com_is_read_month_by_month_from_the_latest() {
    let site = Site::new(|number, path, own| {
        let month = |numbers: [u64; 3]| {
            let entry = |it| json!({ "pgn": game(it), "end_time": began(it), "rules": "chess" });
            let mut games = Vec::from(numbers.map(entry));
            games.push(json!({ "rules": "bughouse", "end_time": began(numbers[0]) }));
            ok(&json!({ "games": games }).to_string())
        };
        match path {
            "/pub/player/ann/games/archives" => {
                ok(&json!({ "archives": (["/april", "/moved"].map(|it| own.to_owned() + it)) })
                    .to_string())
            }
            "/moved" => status("301 Moved\r\nLocation: /may"),
            "/may" if number == 2 => month([4, 0, 2])[..200].into(),
            "/may" => month([4, 0, 2]),
            "/april" => month([70, 80, 90]),
            _ => status("404 Not Found"),
        }
    });
    assert_eq!(site.games("games --chess-com Ann"), [0, 2, 4, 70, 80, 90]);
    for (flags, games) in [("--games 2", [0, 2]), ("--since 2024-05-30", [0, 2])] {
        assert_eq!(site.games(&format!("games --chess-com Ann {flags}")), games);
        assert!(!site.requests().concat().contains("/april"));
    }
}

#[test]
fn an_unknown_player_and_one_without_games_are_told_apart() {
    let site = Site::new(|_, path, _| match path {
        _ if path.contains("nobody") => status("404 Not Found"),
        _ if path.contains("barred") => status("403 Forbidden"),
        _ if path.contains("archives") => ok(r#"{"archives": []}"#),
        _ => ok(""),
    });
    for (flag, name) in [("--lichess", "Lichess"), ("--chess-com", "Chess.com")] {
        let said = |player| site.failure(&format!("games {flag} {player}"));
        assert_eq!(said("nobody"), format!("kibitzer: {name} has no player nobody\n"));
        assert_eq!(said("new"), format!("kibitzer: new has no games of chess on {name}\n"));
        assert!(said("barred").contains("--contact"));
    }
}

#[test]
fn neither_a_name_nor_a_reply_leads_to_another_address() {
    let other = Site::new(|_, path, _| lichess(path));
    let url = other.url.clone();
    let site = Site::new(move |_, path, _| match path {
        _ if path.contains("archives") => ok(&json!({ "archives": [url] }).to_string()),
        _ if path.contains("bare") => status(&format!("302 Found\r\nLocation: {}/", &url[5..])),
        _ => status(&format!("302 Found\r\nLocation: {url}{path}")),
    });
    for words in ["--lichess Ann", "--lichess bare", "--chess-com Ann"] {
        assert!(site.failure(&format!("games {words}")).contains("which is not on this site"));
    }
    assert!(other.requests().is_empty());

    let names = ["..", "a/b", "a?max=1", "a%2f", "a#", ""].map(|it| format!("--lichess={it}"));
    let misuses = ["--lichess a --chess-com a", "--lichess a file.pgn", "file.pgn"];
    for words in names.iter().map(String::as_str).chain(misuses) {
        assert_eq!(site.run(&format!("games {words}")).status, 2, "{words}");
        assert!(site.requests().is_empty());
    }
}
