//! The search, tested through its public API.

mod limits;
mod results;
mod threshold;

use kibitzer_board::{History, Position};
use kibitzer_eval::Classical;
use kibitzer_search::Search;

const MIDDLEGAME: &str = "r1bq1rk1/pp2bppp/2n1pn2/2pp4/3P1B2/2P1PN1P/PP1N1PP1/R2QKB1R w KQ - 1 8";

fn search() -> Search<Classical> {
    Search::new(Classical, 1).unwrap()
}

fn game(fen: &str, moves: &str) -> History {
    let mut history = History::new(fen.parse::<Position>().unwrap());
    for text in moves.split_whitespace() {
        history.play(history.position().parse_uci(text).unwrap()).unwrap();
    }
    history
}
