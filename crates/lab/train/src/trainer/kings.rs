//! How the own king's square chooses among the first layer's sets of weights.

use std::fmt;

use kibitzer_board::{Bitboard, Color, Piece, Role, Square};
use kibitzer_nnue::{Family, Layout};

/// Features in each bucket: 128 times the role, 64 if the piece is the opponent's, and the square.
pub(super) const FEATURES: usize = 768;

/// How the own king's square chooses among the first layer's sets of weights.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kings {
    /// A set for each of 8 zones: the layout `KZ-<width>`.
    #[default]
    Zones,
    /// A set for each of 32 squares: `HM-<width>`, as in Stockfish 16. The file is four times as large.
    Squares,
    /// As `Zones`, and rows for threats and other marks, which all zones share: `KT-<width>`.
    ZonesAndThreats,
    /// As `ZonesAndThreats`, with more marks, and rows for material and pawn pairs: `KM-<width>`.
    ZonesAndMotifs,
}

/// A feature that can occur in a bucket, and its row in a file.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Place {
    pub bucket: usize,
    pub feature: usize,
    pub row: usize,
}

/// What the learning rate is multiplied by for the first two dense layers, the PSQT values and the
/// buckets' own rows.
pub(super) struct Rates {
    pub first: f32,
    pub second: f32,
    pub psqt: f32,
    pub own: f32,
}

impl Kings {
    /// That of a layout, if it can be trained.
    pub fn of(layout: Layout) -> Option<Self> {
        [Self::Zones, Self::Squares, Self::ZonesAndThreats, Self::ZonesAndMotifs]
            .into_iter()
            .find(|it| it.family() == layout.family())
    }

    pub(super) fn family(self) -> Family {
        match self {
            Self::Zones => Family::Kz,
            Self::Squares => Family::HmC,
            Self::ZonesAndThreats => Family::Kt,
            Self::ZonesAndMotifs => Family::Km,
        }
    }

    pub(super) fn layout(self, width: usize) -> Layout {
        Layout::new(self.family(), width).expect("the settings have been checked")
    }

    pub(super) fn rates(self) -> Rates {
        match self {
            Self::Zones | Self::Squares => Rates { first: 6.0, second: 0.5, psqt: 2.0, own: 0.3 },
            Self::ZonesAndThreats | Self::ZonesAndMotifs => {
                Rates { first: 12.0, second: 1.0, psqt: 1.0, own: 0.2 }
            }
        }
    }

    /// What stands for 1 in an accumulator.
    pub(super) fn one(self) -> f32 {
        if self == Self::ZonesAndMotifs { 255.0 } else { 127.0 }
    }

    /// The rows of the table of marks.
    pub(super) fn mark_rows(self) -> usize {
        self.layout(2).features() - self.layout(2).piece_features()
    }

    pub(super) fn buckets(self) -> usize {
        self.bucket_by_square().into_iter().max().map_or(0, |last| usize::from(last) + 1)
    }

    /// The bucket for each square of the own king.
    pub(super) fn bucket_by_square(self) -> [u8; 64] {
        let pawn = Piece::new(Color::White, Role::Pawn);
        let rows = Square::ALL.map(|king| self.row(king, pawn, Square::A2) / 64);
        let mut starts = rows.to_vec();
        starts.sort_unstable();
        starts.dedup();
        rows.map(|row| starts.partition_point(|&start| start < row) as u8)
    }

    /// Every feature that some position switches on, once.
    pub(super) fn places(self) -> Vec<Place> {
        let (buckets, mut places) = (self.bucket_by_square(), Vec::new());
        // A view is mirrored so that its king is on the right.
        for king in Square::ALL.into_iter().filter(|king| king.file().index() >= 4) {
            for piece in Piece::ALL {
                let elsewhere = !Bitboard::square(king);
                let squares = match (piece.color(), piece.role()) {
                    (Color::White, Role::King) => Bitboard::square(king),
                    (_, Role::Pawn) => elsewhere & !Bitboard::BACK_RANKS,
                    _ => elsewhere,
                };
                places.extend(squares.into_iter().map(|square| Place {
                    bucket: buckets[king.index()].into(),
                    feature: 128 * piece.role().index()
                        + 64 * piece.color().index()
                        + square.index(),
                    row: self.row(king, piece, square),
                }));
            }
        }
        places.sort_unstable();
        places.dedup();
        places
    }

    fn row(self, king: Square, piece: Piece, square: Square) -> usize {
        self.layout(2).piece_row(king, piece, square).expect("every piece has a row")
    }
}

impl fmt::Display for Kings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Zones => "zones",
            Self::Squares => "squares",
            Self::ZonesAndThreats => "zones and threats",
            Self::ZonesAndMotifs => "zones and motifs",
        })
    }
}
