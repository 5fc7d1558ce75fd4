//! A position as a graph.

use kibitzer_board::{Bitboard, Color, File, MoveKind, Piece, Position, Role, Square, attacks};

/// The five flags of an [`Edge`]. Standard chess has twelve kinds of edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EdgeKind(u8);

impl EdgeKind {
    pub(crate) const COUNT: usize = 1 << Graph::EDGE_FEATURES;

    /// Whether the side to move may make this move. A promotion does not count. Castling counts
    /// for the rook's square, and from the standard squares for the king's target too.
    pub const fn is_legal(self) -> bool {
        self.0 & 1 != 0
    }

    /// Whether the piece attacks the square, which is empty or the enemy's. Pins are ignored.
    pub const fn is_attack(self) -> bool {
        self.0 & 2 != 0
    }

    /// Whether the piece attacks a square with its own colour on it.
    pub const fn is_defence(self) -> bool {
        self.0 & 4 != 0
    }

    /// Whether it is an attack on a piece.
    pub const fn is_capture(self) -> bool {
        self.0 & 8 != 0
    }

    /// Whether the side to move is in check, which is the same for all edges.
    pub const fn is_in_check(self) -> bool {
        self.0 & 16 != 0
    }

    /// The flags as 0 or 1, in the order above.
    pub fn features(self) -> [f32; Graph::EDGE_FEATURES] {
        std::array::from_fn(|flag| f32::from(self.0 >> flag & 1))
    }

    pub(crate) const fn index(self) -> usize {
        self.0 as usize
    }
}

/// A link from a piece to a square.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Edge {
    /// The piece's square.
    pub from: Square,
    /// The square that it moves to, attacks or defends.
    pub to: Square,
    /// Which of these it does.
    pub kind: EdgeKind,
}

/// The edges of one kind from one piece. They all carry the same message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Fan {
    pub from: Square,
    pub kind: EdgeKind,
    pub targets: Bitboard,
}

/// A position as 64 nodes, from a1 to h8 whichever side is to move, and their edges.
///
/// ```
/// use kibitzer_board::Position;
/// use kibitzer_gnn::Graph;
///
/// let graph = Graph::new(&Position::start());
/// assert_eq!(graph.edges().count(), 92);
/// assert_eq!(graph.edges().filter(|edge| edge.kind.is_legal()).count(), 20);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Graph {
    pub(crate) nodes: [Node; 64],
    pub(crate) fans: Vec<Fan>,
}

impl Graph {
    /// The numbers that describe a node.
    pub const NODE_FEATURES: usize = 19;
    /// The numbers that describe an edge.
    pub const EDGE_FEATURES: usize = 5;

    /// Encodes a position.
    pub fn new(position: &Position) -> Self {
        let (pieces, legal) = (position.pieces(), legal_targets(position));
        let check = if position.is_check() { 16 } else { 0 };
        let mut fans = Vec::with_capacity(96);
        for (from, piece) in pieces.iter() {
            let attacked = attacks::piece(piece, from, pieces.occupied());
            let (own, enemy) = (pieces.by_color(piece.color()), pieces.by_color(!piece.color()));
            let flags = [legal[from.index()], attacked & !own, attacked & own, attacked & enemy];
            let mut left = flags[0] | attacked;
            while let Some(first) = left.first() {
                let (mut kind, mut targets) = (check, left);
                for (bit, flagged) in flags.into_iter().enumerate() {
                    kind |= u8::from(flagged.contains(first)) << bit;
                    targets &= if flagged.contains(first) { flagged } else { !flagged };
                }
                fans.push(Fan { from, kind: EdgeKind(kind), targets });
                left &= !targets;
            }
        }
        let node =
            |square| Node { square, piece: position.piece_at(square), turn: position.turn() };
        Self { nodes: Square::ALL.map(node), fans }
    }

    /// The features of a square:
    ///
    /// | Index | Feature |
    /// |---|---|
    /// | 0 to 3 | its rank, file and two diagonals, each from 0 to 1 |
    /// | 4, 5 | whether it is dark; whether White is to move |
    /// | 6 to 17 | which of `PpNnBbRrQqKk` stands on it |
    /// | 18 | that piece's value in pawns, negative for Black; 0 for a king |
    pub fn node(&self, square: Square) -> [f32; Self::NODE_FEATURES] {
        self.nodes[square.index()].features()
    }

    /// The edges, in the order of their sources.
    pub fn edges(&self) -> impl Iterator<Item = Edge> {
        self.fans.iter().flat_map(|&Fan { from, kind, targets }| {
            targets.into_iter().map(move |to| Edge { from, to, kind })
        })
    }
}

/// For each square, where its piece has a [legal](EdgeKind::is_legal) edge to.
fn legal_targets(position: &Position) -> [Bitboard; 64] {
    let mut targets = [Bitboard::EMPTY; 64];
    for mv in position.legal_moves().into_iter().filter(|mv| mv.promotion().is_none()) {
        let (from, to) = (mv.from(), mv.to());
        targets[from.index()] |= to;
        let is_standard = from.file() == File::E && matches!(to.file(), File::A | File::H);
        if mv.kind() == MoveKind::Castle && is_standard {
            let file = if to > from { File::G } else { File::C };
            targets[from.index()] |= Square::new(file, from.rank());
        }
    }
    targets
}

/// All that a node's features depend on. There are few enough to encode each only once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Node {
    square: Square,
    piece: Option<Piece>,
    turn: Color,
}

impl Node {
    pub const COUNT: usize = 2 * 13 * 64;

    pub fn index(self) -> usize {
        let content = self.piece.map_or(12, Self::plane);
        (self.turn.index() * 13 + content) * 64 + self.square.index()
    }

    fn plane(piece: Piece) -> usize {
        2 * piece.role().index() + usize::from(piece.color() == Color::Black)
    }

    pub fn features(self) -> [f32; Graph::NODE_FEATURES] {
        let (rank, file) = (self.square.rank().index() as f32, self.square.file().index() as f32);
        let mut features = [0.0; Graph::NODE_FEATURES];
        features[..6].copy_from_slice(&[
            rank / 7.0,
            file / 7.0,
            (rank + file) / 14.0,
            (rank + 7.0 - file) / 14.0,
            Bitboard::DARK.contains(self.square).into(),
            (self.turn == Color::White).into(),
        ]);
        if let Some(piece) = self.piece {
            features[6 + Self::plane(piece)] = 1.0;
            let pawns = pawns(piece.role());
            features[18] = if piece.color() == Color::White { pawns } else { -pawns }.into();
        }
        features
    }
}

pub(crate) fn pawns(role: Role) -> i8 {
    [1, 3, 3, 5, 9, 0][role.index()]
}
