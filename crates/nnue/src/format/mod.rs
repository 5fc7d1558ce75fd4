//! Network files. Reading and writing walk the same list of sections.

mod cursor;
mod header;
mod leb128;
mod read;
mod write;

use std::ops::Range;

pub(crate) use read::{read, read_file, read_stream};
pub use write::{Compression, Export};

use crate::{Family, Layout};

/// One stretch of a Stockfish transformer.
enum Section {
    Bias,
    PieceWeights,
    /// A range of the 8-bit weights. These are never compressed.
    Relations(Range<usize>),
    /// A range of PSQT rows.
    Psqt(Range<usize>),
}

impl Section {
    /// The sections of `layout`, in file order.
    fn all(layout: Layout) -> Vec<Self> {
        use Section::{Bias, PieceWeights, Psqt, Relations};
        let (width, threats, all) = (layout.width(), layout.threat_features(), layout.psqt_rows());
        let pieces = threats + layout.pair_features();
        match layout.family() {
            Family::Kp => vec![Bias, PieceWeights],
            Family::T18 | Family::Kt | Family::Km => {
                vec![Bias, Relations(0..pieces * width), PieceWeights, Psqt(0..all)]
            }
            Family::T19 => vec![
                Bias,
                Relations(0..threats * width),
                Psqt(0..threats),
                Relations(threats * width..pieces * width),
                Psqt(threats..pieces),
                PieceWeights,
                Psqt(pieces..all),
            ],
            _ => vec![Bias, PieceWeights, Psqt(0..all)],
        }
    }
}

/// An integer that files hold, little-endian or as LEB128.
trait Value: bytemuck::Pod + Into<i64> + TryFrom<i64> {
    /// Converts between the file's byte order and the host's.
    fn little_endian(self) -> Self;
}

macro_rules! values {
    ($($kind:ty)*) => {$(
        impl Value for $kind {
            fn little_endian(self) -> Self {
                self.to_le()
            }
        }
    )*};
}
values!(i8 i16 i32);

/// The size of a flat file before padding.
fn flat_size(layout: Layout) -> usize {
    2 * ((layout.piece_features() + 1 + layout.perspectives()) * layout.width() + 1)
}
