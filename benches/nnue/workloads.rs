//! The same work for Kibitzer and for nnue-rs: random games, and the moves that branch off them.

use std::path::PathBuf;

use kibitzer_board::{Color, Piece, Position, Square};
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

/// A position in the form that suits each library best, made before the clock starts.
pub struct Node {
    snapshot: Snapshot,
    peer: PeerNode,
}

struct PeerNode {
    pieces: Vec<(u8, nnue_rs::Piece)>,
    kings: [u8; 2],
    turn: nnue_rs::Color,
    removed: Vec<(u8, nnue_rs::Piece)>,
    added: Vec<(u8, nnue_rs::Piece)>,
}

impl nnue_rs::Board for PeerNode {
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

impl Node {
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
        let peer = PeerNode {
            pieces: position.pieces().iter().map(convert).collect(),
            kings: Color::ALL.map(|side| position.king(side).index() as u8),
            turn: color(position.turn()),
            removed: only_in(parent, position),
            added: only_in(position, parent),
        };
        Self { snapshot: position.into(), peer }
    }
}

/// Games, each a list of positions with the side branches to evaluate from there.
pub struct Workload(Vec<Vec<(Node, Vec<Node>)>>);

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
        let mut random = fastrand::Rng::with_seed(1);
        let game = |_| {
            let (mut parent, mut position) = (Position::start(), Position::start());
            let mut nodes = Vec::new();
            while nodes.len() < 120 {
                let mut moves = position.legal_moves().to_vec();
                random.shuffle(&mut moves);
                let mut children = moves.iter().map(|&mv| position.play_unchecked(mv));
                let next = children.next();
                let others = children.take(branches).map(|child| Node::new(&position, &child));
                nodes.push((Node::new(&parent, &position), others.collect()));
                let Some(next) = next else { break };
                (parent, position) = (position, next);
            }
            nodes
        };
        Self((0..games).map(game).collect())
    }

    pub fn evaluations(&self) -> usize {
        self.0.iter().flatten().map(|(_, branches)| 1 + branches.len()).sum()
    }

    /// Updates and evaluates everything, and passes on each value.
    pub fn run(&self, evaluator: &mut NnueEvaluator, mut sink: impl FnMut(i32)) {
        for (node, branches) in self.0.iter().flatten() {
            sink(evaluator.value(node.snapshot));
            for branch in branches {
                evaluator.push(branch.snapshot);
                sink(evaluator.value(branch.snapshot));
                evaluator.pop();
            }
        }
    }

    /// The same by the fastest way that nnue-rs has, in which it is told what each move changed.
    pub fn run_peer(&self, network: &nnue_rs::Network, mut sink: impl FnMut(i32)) {
        let (mut current, mut spare) = (network.empty_accumulator(), network.empty_accumulator());
        let advance = |old: &PeerNode, new: &PeerNode, from: &_, to: &mut _| {
            network.update_changes(old, new, &new.removed, &new.added, from, to);
        };
        for game in &self.0 {
            network.refresh(&game[0].0.peer, &mut current);
            for (ply, (node, branches)) in game.iter().enumerate() {
                if ply > 0 {
                    advance(&game[ply - 1].0.peer, &node.peer, &current, &mut spare);
                    std::mem::swap(&mut current, &mut spare);
                }
                sink(network.evaluate_accumulator(&current, node.peer.turn));
                for branch in branches {
                    advance(&node.peer, &branch.peer, &current, &mut spare);
                    sink(network.evaluate_accumulator(&spare, branch.peer.turn));
                }
            }
        }
    }

    /// Panics unless both give the same values, up to the rounding that differs between releases.
    pub fn check(&self, ours: &Network, peer: &nnue_rs::Network) {
        let (mut a, mut b) = (Vec::new(), Vec::new());
        self.run(&mut ours.evaluator(), |value| a.push(value));
        self.run_peer(peer, |value| b.push(value));
        assert!(
            a.len() == b.len() && a.iter().zip(&b).all(|(a, b)| a.abs_diff(*b) <= 1),
            "the values differ"
        );
    }
}

pub fn load(file: &str) -> Network {
    Network::open(path(file)).expect("a network")
}

pub fn load_peer(file: &str) -> nnue_rs::Network {
    nnue_rs::Network::from_file(path(file).to_str().expect("a UTF-8 path")).expect("a network")
}
