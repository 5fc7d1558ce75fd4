//! The same work for Kibitzer and for nnue-rs: random games, and the moves that branch off them.

use std::path::PathBuf;

use arrayvec::ArrayVec;
use kibitzer_board::{Color, Piece, Position, Square};
use kibitzer_nnue::eval::Random;
use kibitzer_nnue::{Network, NnueEvaluator, Snapshot};

/// Label and file of each network that nnue-rs can read too.
pub const SHARED_NETWORKS: [(&str, &str); 4] = [
    ("sf12", "nn-82215d0fd0df.nnue"),
    ("sf16", "nn-5af11540bbfe.nnue"),
    ("sf17-big", "nn-1c0000000000.nnue"),
    ("sf18-big", "nn-c288c895ea92.nnue"),
];

pub fn path(file: &str) -> PathBuf {
    PathBuf::from(
        std::env::var_os("KIBITZER_NETS").expect("KIBITZER_NETS names the folder of networks"),
    )
    .join(file)
}

/// How nnue-rs learns what a move changed.
#[derive(Clone, Copy)]
pub enum PeerUpdate {
    /// `update`: it compares the two boards, as Kibitzer always does.
    FromBoards,
    /// `update_changes`: it is handed lists that were made before the clock started.
    FromLists,
}

type Placed = (u8, nnue_rs::Piece);

/// A board for nnue-rs that is as cheap to read as can be: a list of its pieces.
struct PeerBoard {
    pieces: ArrayVec<Placed, 32>,
    kings: [u8; 2],
    turn: nnue_rs::Color,
    removed: ArrayVec<Placed, 2>,
    added: ArrayVec<Placed, 2>,
}

impl nnue_rs::Board for PeerBoard {
    fn side_to_move(&self) -> nnue_rs::Color {
        self.turn
    }

    fn king_square(&self, color: nnue_rs::Color) -> u8 {
        self.kings[color as usize]
    }

    fn for_each_piece(&self, visit: &mut dyn FnMut(u8, nnue_rs::Piece)) {
        self.pieces.iter().for_each(|&(square, piece)| visit(square, piece));
    }
}

impl PeerBoard {
    fn new(parent: &Position, position: &Position) -> Self {
        use nnue_rs::PieceKind::{Bishop, King, Knight, Pawn, Queen, Rook};
        let color = |color: Color| [nnue_rs::Color::White, nnue_rs::Color::Black][color.index()];
        let convert = |(square, piece): (Square, Piece)| {
            let kind = [Pawn, Knight, Bishop, Rook, Queen, King][piece.role().index()];
            (square.index() as u8, nnue_rs::Piece::new(color(piece.color()), kind))
        };
        let only_in = |a: &Position, b: &Position| {
            a.pieces()
                .iter()
                .filter(|&(square, piece)| b.piece_at(square) != Some(piece))
                .map(convert)
                .collect()
        };
        Self {
            pieces: position.pieces().iter().map(convert).collect(),
            kings: Color::ALL.map(|side| position.king(side).index() as u8),
            turn: color(position.turn()),
            removed: only_in(parent, position),
            added: only_in(position, parent),
        }
    }
}

/// How a position follows from the current one.
#[derive(Clone, Copy, PartialEq)]
enum Step {
    NewGame,
    Move,
    /// A move that is taken back after its evaluation.
    Branch,
}

/// Positions to evaluate in turn, in each library's own form.
#[derive(Default)]
pub struct Workload {
    ours: Vec<(Step, Snapshot)>,
    peer: Vec<(Step, PeerBoard)>,
}

impl Workload {
    /// Every position of 100 random games of up to 120 plies: few rows are used twice.
    pub fn games() -> Self {
        Self::new(100, 0)
    }

    /// 10 such games, with 8 other moves tried and taken back in each position, as in a search.
    pub fn branches() -> Self {
        Self::new(10, 8)
    }

    fn new(games: usize, branches: usize) -> Self {
        let (mut workload, mut random) = (Self::default(), Random::new(1));
        let mut add = |step, parent: &Position, position: &Position| {
            workload.ours.push((step, position.into()));
            workload.peer.push((step, PeerBoard::new(parent, position)));
        };
        for _ in 0..games {
            let mut position = Position::start();
            add(Step::NewGame, &position, &position);
            for _ in 0..120 {
                let mut moves = position.legal_moves().to_vec();
                random.shuffle(&mut moves);
                let Some((&played, others)) = moves.split_first() else { break };
                for &mv in others.iter().take(branches) {
                    add(Step::Branch, &position, &position.play_unchecked(mv));
                }
                let next = position.play_unchecked(played);
                add(Step::Move, &position, &next);
                position = next;
            }
        }
        workload
    }

    pub fn evaluations(&self) -> usize {
        self.ours.len()
    }

    /// Updates and evaluates everything, and passes on each value.
    pub fn run(&self, evaluator: &mut NnueEvaluator, mut sink: impl FnMut(i32)) {
        for &(step, snapshot) in &self.ours {
            if step == Step::Branch {
                evaluator.push(snapshot);
                sink(evaluator.value(snapshot));
                evaluator.pop();
            } else {
                sink(evaluator.value(snapshot));
            }
        }
    }

    /// The same with nnue-rs.
    pub fn run_peer(&self, network: &nnue_rs::Network, how: PeerUpdate, mut sink: impl FnMut(i32)) {
        let (mut current, mut next) = (network.empty_accumulator(), network.empty_accumulator());
        let mut parent = &self.peer[0].1;
        for (step, board) in &self.peer {
            match (step, how) {
                (Step::NewGame, _) => network.refresh(board, &mut next),
                (_, PeerUpdate::FromBoards) => network.update(parent, board, &current, &mut next),
                (_, PeerUpdate::FromLists) => network.update_changes(
                    parent,
                    board,
                    &board.removed,
                    &board.added,
                    &current,
                    &mut next,
                ),
            }
            sink(network.evaluate_accumulator(&next, board.turn));
            if *step != Step::Branch {
                std::mem::swap(&mut current, &mut next);
                parent = board;
            }
        }
    }

    /// Panics unless both give the same values, up to the rounding that differs between releases.
    pub fn check(&self, ours: &Network, peer: &nnue_rs::Network) {
        let mut values = Vec::new();
        self.run(&mut ours.evaluator(), |value| values.push(value));
        for how in [PeerUpdate::FromBoards, PeerUpdate::FromLists] {
            let mut ours = values.iter();
            self.run_peer(peer, how, |theirs| {
                assert!(ours.next().is_some_and(|value| value.abs_diff(theirs) <= 1))
            });
        }
    }
}

pub fn load(file: &str) -> Network {
    Network::open(path(file)).expect("a network")
}

pub fn load_peer(file: &str) -> nnue_rs::Network {
    nnue_rs::Network::from_file(path(file).to_str().expect("a UTF-8 path")).expect("a network")
}
