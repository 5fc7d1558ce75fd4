//! Reading and writing games, beside pgn-reader and shakmaty.
//!
//! `reading FILE PEER` takes turns with `PEER`, this program built for the CPU, which runs their side.

use std::{
    env,
    error::Error,
    fmt::Write,
    fs::File,
    hint::black_box,
    ops::ControlFlow::{self, Break, Continue},
    process::Command,
    time::Instant,
};

use kibitzer_pgn::{
    Reader, Scanner,
    board::{Game, Position},
    pgn_reader::{self, RawComment, RawTag, SanPlus, Visitor},
};
use shakmaty::{CastlingMode, Chess, EnPassantMode, Position as _, fen::Fen};

const TASKS: [&str; 6] = ["tags", "moves", "games", "read-fen", "write-fen", "write-san"];
const ROUNDS: usize = 7;

type Outcome<T = usize> = Result<T, Box<dyn Error>>;

fn main() -> Outcome<()> {
    match &Vec::from_iter(env::args().skip(1))[..] {
        [path, side, task] => {
            let (seconds, count) = time(path, side == "theirs", task)?;
            println!("{seconds} {count}");
        }
        [path, peer] => {
            println!("task       ours, s  theirs, s  ratio");
            for task in TASKS {
                let mut turns = Vec::new();
                for _ in 0..ROUNDS {
                    let ours = time(path, false, task)?;
                    let said = String::from_utf8(
                        Command::new(peer).args([path, "theirs", task]).output()?.stdout,
                    )?;
                    let (seconds, count) = said.trim().split_once(' ').ok_or("the peer failed")?;
                    assert_eq!(ours.1, count.parse::<usize>()?, "{task}");
                    turns.push((ours.0, seconds.parse::<f64>()?));
                }
                turns.sort_by(|a, b| (a.1 / a.0).total_cmp(&(b.1 / b.0)));
                let (ours, theirs) = turns[ROUNDS / 2];
                println!("{task:10} {ours:7.3} {theirs:10.3} {:6.2}", theirs / ours);
            }
        }
        _ => return Err("usage: reading FILE PEER".into()),
    }
    Ok(())
}

/// The seconds, and a count that both sides must agree on.
fn time(path: &str, theirs: bool, task: &str) -> Outcome<(f64, usize)> {
    let games: Vec<Game> = Reader::new(File::open(path)?).take(400).collect::<Result<_, _>>()?;
    let steps = || games.iter().flat_map(|game| game.main_line.iter());
    let (positions, moves): (Vec<Position>, Vec<_>) = steps().map(|(at, mv, _)| (*at, mv)).unzip();
    let fens: Vec<_> = positions.iter().map(ToString::to_string).collect();
    let parse = |fen: &String| -> Chess {
        Fen::from_ascii(fen.as_bytes()).unwrap().into_position(CastlingMode::Standard).unwrap()
    };
    let boards: Vec<_> = fens.iter().map(parse).collect();
    let their_move = |((board, at), mv): ((&Chess, &Position), _)| {
        at.san(mv).unwrap().to_string().parse::<SanPlus>().unwrap().san.to_move(board).unwrap()
    };
    let their_moves: Vec<_> =
        boards.iter().zip(&positions).zip(moves.iter().copied()).map(their_move).collect();
    let mut text = String::new();
    let mut length = |item: &dyn std::fmt::Display| {
        text.clear();
        write!(text, "{item}").map_or(0, |()| text.len())
    };
    let repeat =
        |work: &mut dyn FnMut(usize) -> usize| (0..20).flat_map(|_| 0..fens.len()).map(work).sum();

    let (file, start) = (File::open(path)?, Instant::now());
    let count = match (task, theirs) {
        ("tags" | "moves" | "games", false) => read(file, task)?,
        ("tags", true) => visit(file, Tags)?,
        ("moves", true) => visit(file, Moves)?,
        ("games", true) => visit(file, Games)?,
        ("read-fen", false) => repeat(&mut |at| {
            black_box(fens[at].parse::<Position>().unwrap()).halfmove_clock() as usize
        }),
        ("read-fen", true) => repeat(&mut |at| black_box(parse(&fens[at])).halfmoves() as usize),
        ("write-fen", false) => repeat(&mut |at| length(&positions[at])),
        ("write-fen", true) => {
            repeat(&mut |at| length(&Fen::from_position(&boards[at], EnPassantMode::Legal)))
        }
        (_, false) => repeat(&mut |at| length(&positions[at].san(moves[at]).unwrap())),
        (_, true) => {
            repeat(&mut |at| length(&SanPlus::from_move(boards[at].clone(), their_moves[at])))
        }
    };
    Ok((start.elapsed().as_secs_f64(), count))
}

fn is_strong(rating: &[u8]) -> usize {
    usize::from(rating.len() == 4 && rating[0] == b'2')
}

fn read(file: File, task: &str) -> Outcome {
    let (mut scanner, mut count) = (Scanner::new(file), 0);
    while let Some(game) = scanner.next_game().transpose()? {
        count += match task {
            "tags" => game.tag("WhiteElo").map_or(0, |rating| is_strong(rating.as_bytes())),
            "moves" => game.main_line()?.moves.len(),
            _ => black_box(game.game()?).moves().len(),
        };
    }
    Ok(count)
}

fn visit(file: File, mut visitor: impl Visitor<Output = usize>) -> Outcome {
    let (mut reader, mut count) = (pgn_reader::Reader::new(file), 0);
    while let Some(more) = reader.read_game(&mut visitor)? {
        count += more;
    }
    Ok(count)
}

type Flow<T = ()> = ControlFlow<usize, T>;

/// Looks at one tag, and skips the moves.
struct Tags;

impl Visitor for Tags {
    type Tags = usize;
    type Movetext = ();
    type Output = usize;

    fn begin_tags(&mut self) -> Flow<usize> {
        Continue(0)
    }

    fn tag(&mut self, count: &mut usize, name: &[u8], value: RawTag<'_>) -> Flow {
        *count += if name == b"WhiteElo" { is_strong(value.0) } else { 0 };
        Continue(())
    }

    fn begin_movetext(&mut self, count: usize) -> Flow {
        Break(count)
    }

    fn end_game(&mut self, (): ()) -> usize {
        0
    }
}

/// Plays every move.
struct Moves;

impl Visitor for Moves {
    type Tags = ();
    type Movetext = (Chess, usize);
    type Output = usize;

    fn begin_tags(&mut self) -> Flow {
        Continue(())
    }

    fn begin_movetext(&mut self, (): ()) -> Flow<Self::Movetext> {
        Continue((Chess::default(), 0))
    }

    fn san(&mut self, (board, plies): &mut Self::Movetext, san: SanPlus) -> Flow {
        let Ok(mv) = san.san.to_move(board) else { return Break(0) };
        board.play_unchecked(mv);
        *plies += 1;
        Continue(())
    }

    fn end_game(&mut self, (_, plies): Self::Movetext) -> usize {
        plies
    }
}

/// Keeps what a `Game` has of these games: the tags, and each move with its position and comments.
struct Games;

type Pairs = Vec<(String, String)>;

impl Visitor for Games {
    type Tags = Pairs;
    type Movetext = (Pairs, Chess, Vec<(Chess, shakmaty::Move, Vec<String>)>);
    type Output = usize;

    fn begin_tags(&mut self) -> Flow<Pairs> {
        Continue(Vec::with_capacity(20))
    }

    fn tag(&mut self, tags: &mut Pairs, name: &[u8], value: RawTag<'_>) -> Flow {
        tags.push((String::from_utf8_lossy(name).into(), value.decode_utf8_lossy().into()));
        Continue(())
    }

    fn begin_movetext(&mut self, tags: Pairs) -> Flow<Self::Movetext> {
        Continue((tags, Chess::default(), Vec::with_capacity(100)))
    }

    fn san(&mut self, (_, board, moves): &mut Self::Movetext, san: SanPlus) -> Flow {
        let Ok(mv) = san.san.to_move(board) else { return Break(0) };
        moves.push((board.clone(), mv, Vec::new()));
        board.play_unchecked(mv);
        Continue(())
    }

    fn comment(&mut self, (_, _, moves): &mut Self::Movetext, comment: RawComment<'_>) -> Flow {
        if let Some((_, _, comments)) = moves.last_mut() {
            comments.push(String::from_utf8_lossy(comment.0.trim_ascii()).into());
        }
        Continue(())
    }

    fn end_game(&mut self, game: Self::Movetext) -> usize {
        black_box(game).2.len()
    }
}
