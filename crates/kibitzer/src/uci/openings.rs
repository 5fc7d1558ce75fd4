//! OpenBench's `genfens`: random openings that are not yet decided.

use std::{collections::HashSet, path::Path};

use kibitzer_board::{Epd, History, Position};
use kibitzer_eval::{Limits, Random};
use kibitzer_pgn::{Content, Reader};
use kibitzer_text::entries;
use kibitzer_uci::{Console, EngineError};

use crate::{Engine, Evaluation};

const USAGE: &str = "usage: genfens COUNT [seed SEED] [book None|FILE] [plies N]";
/// The random plies from the start position and from a book's. Half the openings get one more.
const PLIES: u8 = 8;
const PLIES_AFTER_BOOK: u8 = 2;
/// An opening is kept if a search of so many nodes scores it within so many centipawns.
const NODES: u64 = 3000;
const MARGIN: i32 = 200;
/// The tries for one opening: few enough to give up before OpenBench does, after 15 s.
const TRIES: usize = 1000;

struct Request<'a> {
    count: u64,
    seed: u64,
    book: Option<&'a str>,
    plies: Option<u8>,
}

pub fn generate(
    evaluation: &Evaluation,
    arguments: &str,
    console: &Console,
) -> Result<(), EngineError> {
    let request = Request::parse(arguments).ok_or(USAGE)?;
    let (starts, plies) = match request.book {
        Some(path) => {
            (read_book(path).map_err(|error| format!("{path}: {error}"))?, PLIES_AFTER_BOOK)
        }
        None => (vec![Position::start()], PLIES),
    };
    let plies = usize::from(request.plies.unwrap_or(plies));
    let mut engine = Engine::with_evaluation(evaluation.clone());
    let (mut random, mut seen) = (Random::new(request.seed), HashSet::new());
    for _ in 0..request.count {
        let attempt = |_| {
            let start = starts[random.below(starts.len())];
            let length = plies + random.below(2);
            let position = play_random_moves(start, length, &mut random)?;
            (seen.insert(position.key()) && is_undecided(&mut engine, &position))
                .then_some(position)
        };
        let position = (0..TRIES).find_map(attempt).ok_or("found no further even opening")?;
        console.message(format_args!("genfens {position}"))?;
    }
    Ok(())
}

impl<'a> Request<'a> {
    /// Unknown words are skipped: OpenBench appends whatever a test's author wrote.
    fn parse(arguments: &'a str) -> Option<Self> {
        let (count, mut rest) = first_word(arguments);
        let mut request = Self { count: count.parse().ok()?, seed: 0, book: None, plies: None };
        while !rest.is_empty() {
            let (keyword, after) = first_word(rest);
            let (value, after_value) =
                if keyword == "book" { path(after) } else { first_word(after) };
            rest = after_value;
            match keyword {
                "seed" => request.seed = value.parse::<i128>().ok()? as u64,
                "plies" => request.plies = Some(value.parse().ok()?),
                "book" if value.is_empty() => return None,
                "book" => request.book = (value != "None").then_some(value),
                _ => rest = after,
            }
        }
        Some(request)
    }
}

fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (word, rest.trim_start())
}

/// A path may hold spaces, so it is the longest run of words that names a file.
fn path(text: &str) -> (&str, &str) {
    let mut ends = [text.len()].into_iter().chain(text.rmatch_indices(' ').map(|(at, _)| at));
    let end = ends.find(|&end| Path::new(&text[..end]).is_file());
    end.map_or_else(|| first_word(text), |end| (&text[..end], text[end..].trim_start()))
}

fn read_book(path: &str) -> Result<Vec<Position>, EngineError> {
    let parse = |text: &str| Ok::<_, EngineError>(text.parse::<Epd>()?.position()?);
    let positions: Vec<_> = match Content::open(path)? {
        Content::Positions(list) => {
            entries(list, parse).map(|it| it.map(|it| it.1)).collect::<Result<_, _>>()?
        }
        Content::Games(pgn) => {
            Reader::new(pgn).map(|it| it.map(|it| *it.position())).collect::<Result<_, _>>()?
        }
    };
    if positions.is_empty() { Err("the book is empty".into()) } else { Ok(positions) }
}

/// `None` if the game ends on the way.
fn play_random_moves(start: Position, plies: usize, random: &mut Random) -> Option<Position> {
    let mut game = History::new(start);
    for _ in 0..plies {
        game.play(random.legal_move(game.position())?).ok()?;
    }
    game.ending().is_none().then(|| *game.position())
}

fn is_undecided(engine: &mut Engine, position: &Position) -> bool {
    engine.clear();
    let score = engine.search(position, &Limits::nodes(NODES)).score();
    score.centipawns().is_some_and(|centipawns| centipawns.abs() <= MARGIN)
}
