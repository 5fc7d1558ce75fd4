//! A bot on cozy-chess that takes nothing from Kibitzer but the evaluation. It plays itself.
//!
//!     cargo run --release -p kibitzer-examples --example cozy_bot -- [NETWORK [FEN]]
//!
//! Without a file it uses Kibitzer's default network.

use std::error::Error;
use std::io::{self, Write};

use cozy_chess::util::display_uci_move;
use cozy_chess::{Board, GameStatus, Move};
use kibitzer_nnue::{Network, NnueEvaluator, Snapshot};

const DEPTH: i32 = 3;
const MATE: i32 = 1 << 28;

fn snapshot(board: &Board) -> Snapshot {
    Snapshot::try_from(board).expect("cozy-chess boards are legal")
}

/// Alpha-beta that looks only at captures once `depth` is spent.
fn search(
    evaluator: &mut NnueEvaluator,
    board: &Board,
    depth: i32,
    mut alpha: i32,
    beta: i32,
) -> (i32, Option<Move>) {
    match board.status() {
        GameStatus::Won => return (-MATE - depth, None),
        GameStatus::Drawn => return (0, None),
        GameStatus::Ongoing if depth <= 0 => alpha = alpha.max(evaluator.value(snapshot(board))),
        GameStatus::Ongoing => {}
    }
    let mut best = None;
    for mv in ordered_moves(board, depth <= 0) {
        if alpha >= beta {
            break;
        }
        let mut child = board.clone();
        child.play_unchecked(mv);
        // The evaluator works out what changed by itself, and only if it is asked for a value.
        evaluator.push(snapshot(&child));
        let value = -search(evaluator, &child, depth - 1, -beta, -alpha).0;
        evaluator.pop();
        if value > alpha {
            (alpha, best) = (value, Some(mv));
        }
    }
    (alpha, best)
}

/// The biggest captures first.
fn ordered_moves(board: &Board, captures_only: bool) -> Vec<Move> {
    let mut moves = Vec::new();
    board.generate_moves(|mut of_one_piece| {
        if captures_only {
            of_one_piece.to &= board.colors(!board.side_to_move());
        }
        moves.extend(of_one_piece);
        false
    });
    moves.sort_by_key(|mv| (std::cmp::Reverse(board.piece_on(mv.to)), board.piece_on(mv.from)));
    moves
}

fn best_move(evaluator: &mut NnueEvaluator, board: &Board) -> Option<Move> {
    evaluator.reset(snapshot(board));
    search(evaluator, board, DEPTH, -2 * MATE, 2 * MATE).1
}

fn play() -> Result<(), Box<dyn Error>> {
    let mut args = std::env::args().skip(1);
    let network = match args.next() {
        Some(path) => Network::open(path)?,
        None => Network::from_bytes(kibitzer_net::BYTES)?,
    };
    let mut board = args.next().map_or(Ok(Board::default()), |fen| fen.parse())?;
    let (mut evaluator, mut out) = (network.evaluator(), io::stdout());
    while let Some(mv) = best_move(&mut evaluator, &board) {
        write!(out, "{} ", display_uci_move(&board, mv))?;
        board.play(mv);
    }
    Ok(writeln!(out, "\n{:?}: {board}", board.status())?)
}

fn main() -> std::process::ExitCode {
    play().map_or_else(
        |error| {
            eprintln!("{error}");
            std::process::ExitCode::FAILURE
        },
        |()| std::process::ExitCode::SUCCESS,
    )
}

#[test]
fn the_bot_finds_a_fork() {
    let board = "q3k3/8/8/3N4/8/8/4P3/4K3 w - - 0 1".parse().unwrap();
    let mut evaluator = Network::from_bytes(kibitzer_net::BYTES).unwrap().evaluator();
    assert_eq!(best_move(&mut evaluator, &board), "d5c7".parse().ok());
}
