//! Networks as descriptions: a feature set, a width, an activation and a head.

use std::fmt;
use std::str::FromStr;

use kibitzer_board::{Piece, Square};
use kibitzer_simd::{Activation, Dense, Head, Rectifier};

use crate::features::{marks, pieces, survey};

/// The scales and activation of a flat network, which its file does not record.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Quantisation {
    /// What the feature weights were multiplied by, and where the activation clips.
    pub qa: i16,
    /// What the output weights were multiplied by.
    pub qb: i16,
    /// Centipawns for an output of one.
    pub scale: i16,
    /// Whether the clipped ReLU is squared.
    pub rectifier: Rectifier,
}

impl Quantisation {
    /// That of the `simple` example of the `bullet` trainer: 255, 64, 400, squared.
    const BULLET: Self = Self { qa: 255, qb: 64, scale: 400, rectifier: Rectifier::Squared };
}

/// A layout without its width.
///
/// # Rows of piece features
///
/// Each side sees the board for itself. For a piece, `t` is its role from 0 (pawn) to 5 (king), and
/// `c` is 0 if it is that side's and 1 if not. Its plane `p` is `2t + c`, but 10 for both kings. Its
/// square `s` and that side's king `k` count from a1 = 0, after an XOR with the flip.
///
/// | Family | Flip for White, for Black | Row |
/// |---|---|---|
/// | `Kp` (kings have no row) | 0, 63 | `641k + 1 + 64p + s` |
/// | `Ka` | 0, 56 | `704k + 64p + s` |
/// | `HmA` to `T19` | 0, 56; and 7 more if the king is on files a to d | `704(4(7 − k / 8) + 7 − k % 8) + 64p + s` |
/// | `Kz`, `Kt`, `Km` | the same | `768z + 128t + 64c + s`, with `z` the king's zone |
/// | `Bullet`, `Flat773` | 0, 56 | `384c + 64t + s` |
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Family {
    /// HalfKP: Stockfish 12 and 13.
    Kp,
    /// HalfKAv2: Stockfish 14.
    Ka,
    /// Mirrored HalfKAv2: Stockfish 14.1.
    HmA,
    /// With pairwise products and a skip term: Stockfish 15.
    HmB,
    /// With squared activations too: Stockfish 15.1 to 17.1, and the small network of 18.
    HmC,
    /// With threat features: the big network of Stockfish 18.
    T18,
    /// With threats and pawn pairs: Stockfish 19.
    T19,
    /// Our own: the layers of `HmC`, with the king's squares joined into eight zones, so that a file
    /// of the same size is nearly four times as wide. On files e to h, the first rank has the zones
    /// 0, 1, 2, 2, the second 3, 3, 4, 4, the next two 5, 5, 6, 6, and the rest is 7.
    Kz,
    /// (768→N)×2→1, as the `bullet` trainer writes it.
    Bullet(Quantisation),
    /// 773→N→1 from White's side: 768 piece bits as in `Bullet`, Black to move, then the castling
    /// rights K, Q, k and q. The file is like that of `Bullet`, and the output is for White.
    Flat773(Quantisation),
    /// Our own: `Kz`, and 8-bit rows for *marks*, which all zones share. Each side marks squares in
    /// ten ways, and a mark's row depends on its square and on what stands there. A man is any piece
    /// but a king, and a square is safe if it is empty and the opponent does not attack it.
    ///
    /// | Kind | Marks |
    /// |---|---|
    /// | 0 | men that its pawns attack or defend |
    /// | 1 to 4 | the same for its knights, bishops, rooks and queens, and safe squares that they can give check from |
    /// | 5 | men next to its king, and empty squares next to the other king that it attacks |
    /// | 6 | on files without a pawn of its own: its rooks, the kings and the other side's pawns |
    /// | 7 | its isolated pawns, and its knights and bishops that no pawn can come to attack |
    /// | 8 | its passed pawns, and the squares in front of them that are occupied or attacked |
    /// | 9 | its pawns that stand side by side, and the other side's pieces that block a pawn |
    Kt,
    /// Our own: `Kt` with six more kinds of marks, an *outline*, the pawn pairs of `T19`, and
    /// accumulators that clip at 255. An officer is a man that is no pawn, and a man is loose if
    /// nothing defends it. A square is tenable if it holds no piece of the side, and the opponent
    /// either does not attack it, or does so with no pawn where two roles of the side do.
    ///
    /// | Kind | Marks |
    /// |---|---|
    /// | 10 | enemies that its bishops would attack but for pieces, not pawns, that its bishops or rooks attack; its knights, bishops and rooks with no tenable square, and its queens if they have under four unattacked ones; its passed pawns that are nearer to promotion than the other king |
    /// | 11 | the same enemies for its rooks; its passed pawns with only empty, unattacked squares ahead; empty tenable squares from which a knight would check and attack an officer |
    /// | 12 | officers that a pawn would attack after a step to a square that is defended or not attacked; all pawns on a colour that only the other side has a bishop for; empty tenable squares in the far half that a knight reaches and no pawn can come to attack |
    /// | 13 | loose men, and officers but knights, that a knight would attack from a tenable square; its pawns and king, if the other side has no queen and at most two officers |
    /// | 14 | loose or more valuable men that a bishop or rook would attack from a tenable square; its passed pawns within two steps of its king |
    /// | 15 | squares that it can give check from, which two of its roles attack and one of the other side's |
    ///
    /// The outline is one row each for both sides' officers, their numbers of pawns, and the colours
    /// of their bishops with the other roles on the board; and four for which files have whose pawns.
    Km,
}

/// What the layers after the accumulators look like in a Stockfish or Kibitzer network.
#[derive(Clone, Copy)]
pub(crate) struct StackShape {
    pub count: usize,
    pub activation: Activation,
    pub head: Head,
    /// Inputs and outputs of each layer.
    pub layers: [(usize, usize); 3],
}

pub(crate) const PAWN_PAIRS: usize = 96 * 95 / 2;

/// The whole shape of a network.
///
/// As text it is `KP-256`, `KA-512`, `HM-1024a`, `HM-1024b`, `HM-1536`, `KZ-512`, `KT-512`, `KM-256`,
/// `T18` or `T19`, with any width (`T19-512`), or else `bullet-N` or `flat773-N`, optionally followed by `,qa=N`, `,qb=N`,
/// `,scale=N` and `,crelu` or `,screlu`.
///
/// ```
/// use kibitzer_nnue::{Family, Layout};
///
/// assert_eq!("HM-1536".parse(), Layout::new(Family::HmC, 1536));
/// let flat: Layout = "bullet-256,qa=181,crelu".parse()?;
/// assert_eq!(flat.to_string(), "bullet-256,qa=181,qb=64,scale=400,crelu");
/// # Ok::<(), kibitzer_nnue::LayoutError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Layout {
    family: Family,
    width: usize,
}

/// Why there is no such [`Layout`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LayoutError {
    /// The text names no layout.
    #[error(
        "unknown layout {0:?}; examples are HM-1024b, T19 and bullet-128,qa=255,qb=64,scale=400,screlu"
    )]
    Unknown(String),
    /// The width is zero or too large.
    #[error("a width of {width} is not between 1 and {most}")]
    Width {
        /// The width asked for.
        width: usize,
        /// The largest for the family.
        most: usize,
    },
    /// Pairwise products need two equal halves.
    #[error("a width of {0} is odd, and this layout multiplies pairs")]
    OddWidth(usize),
    /// A scale is zero or negative.
    #[error("qa, qb and scale must be positive")]
    Quantisation,
}

impl Layout {
    /// A family at an accumulator width: up to 4,096 for `Kp`, `Ka` and `HmA`, 8,192 otherwise.
    pub fn new(family: Family, width: usize) -> Result<Self, LayoutError> {
        let layout = Self { family, width };
        let activation = Self { family, width: 2 }.stack().map(|shape| shape.activation);
        let most = Dense::MAX_INPUTS / activation.map_or(1, |activation| activation.outputs(2));
        if !(1..=most).contains(&width) {
            Err(LayoutError::Width { width, most })
        } else if width % 2 == 1 && activation.is_some_and(|a| a != Activation::Clipped) {
            Err(LayoutError::OddWidth(width))
        } else if layout.quantisation().is_some_and(|q| q.qa.min(q.qb).min(q.scale) <= 0) {
            Err(LayoutError::Quantisation)
        } else {
            Ok(layout)
        }
    }

    /// Everything but the width.
    pub fn family(self) -> Family {
        self.family
    }

    /// The number of sums in one accumulator.
    pub fn width(self) -> usize {
        self.width
    }

    /// The number of accumulators: one for each side, or one in all.
    pub(crate) fn perspectives(self) -> usize {
        if matches!(self.family, Family::Flat773(_)) { 1 } else { 2 }
    }

    /// The number of features with 16-bit weights.
    pub fn piece_features(self) -> usize {
        match self.family {
            Family::Kp => 64 * 641,
            Family::Ka => 64 * 704,
            Family::HmA | Family::HmB | Family::HmC | Family::T18 | Family::T19 => 32 * 704,
            Family::Kz | Family::Kt | Family::Km => 8 * 768,
            Family::Bullet(_) => 768,
            Family::Flat773(_) => 773,
        }
    }

    /// The row of a piece's feature as White sees it, with White's king on `king`. `None` for a king
    /// in a family that has no rows for kings.
    pub fn piece_row(self, king: Square, piece: Piece, square: Square) -> Option<usize> {
        pieces::white_row(self.family, king, piece, square)
    }

    /// The number of threat features, or of marks and outline rows.
    pub fn threat_features(self) -> usize {
        match self.family {
            Family::T18 => 79856,
            Family::T19 => 59808,
            Family::Kt => const { marks::rows(marks::FEW) },
            Family::Km => survey::FIRST_PAIR,
            _ => 0,
        }
    }

    /// The number of pawn-pair features.
    pub(crate) fn pair_features(self) -> usize {
        if matches!(self.family, Family::T19 | Family::Km) { PAWN_PAIRS } else { 0 }
    }

    /// The number of sets of dense layers, among which the count of pieces chooses.
    pub fn stacks(self) -> usize {
        self.stack().map_or(1, |shape| shape.count)
    }

    /// The inputs and outputs of each layer after the accumulators.
    pub(crate) fn layers(self) -> Vec<(usize, usize)> {
        self.stack()
            .map_or(vec![(self.perspectives() * self.width, 1)], |shape| shape.layers.into())
    }

    /// The scales of a flat network; `None` for any other.
    pub fn quantisation(self) -> Option<Quantisation> {
        match self.family {
            Family::Bullet(quantisation) | Family::Flat773(quantisation) => Some(quantisation),
            _ => None,
        }
    }

    pub(crate) fn has_psqt(self) -> bool {
        self.stacks() > 1
    }

    /// The rows of PSQT values that come before those of the pieces.
    pub(crate) fn relation_psqt_rows(self) -> usize {
        let has_marks = survey::kinds(self.family).is_some();
        if has_marks { 0 } else { self.threat_features() + self.pair_features() }
    }

    pub(crate) fn psqt_rows(self) -> usize {
        if self.has_psqt() { self.relation_psqt_rows() + self.piece_features() } else { 0 }
    }

    pub(crate) fn stack(self) -> Option<StackShape> {
        let (count, activation, head, hidden) = match self.family {
            Family::Kp => (1, Activation::Clipped, Head::Plain, 32),
            Family::Ka => (8, Activation::Clipped, Head::Plain, 16),
            Family::HmA => (8, Activation::Clipped, Head::Plain, 8),
            Family::HmB => (8, Activation::Pairwise127, Head::Skip, 16),
            Family::HmC | Family::Kz | Family::Kt => {
                (8, Activation::Pairwise127, Head::SquaredSkip, 16)
            }
            Family::T18 | Family::Km => (8, Activation::Pairwise255, Head::SquaredSkip, 16),
            Family::T19 => (8, Activation::Pairwise255, Head::Concatenated, 32),
            Family::Bullet(_) | Family::Flat773(_) => return None,
        };
        let (second, last) = head.inputs(hidden)?;
        let layers = [(2 * activation.outputs(self.width), hidden), (second, 32), (last, 1)];
        Some(StackShape { count, activation, head, layers })
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.family, self.width) {
            (Family::Kp, width) => write!(f, "KP-{width}"),
            (Family::Ka, width) => write!(f, "KA-{width}"),
            (Family::HmA, width) => write!(f, "HM-{width}a"),
            (Family::HmB, width) => write!(f, "HM-{width}b"),
            (Family::HmC, 1024) => write!(f, "HM-1024c"),
            (Family::HmC, width) => write!(f, "HM-{width}"),
            (Family::Kz, width) => write!(f, "KZ-{width}"),
            (Family::Kt, width) => write!(f, "KT-{width}"),
            (Family::Km, width) => write!(f, "KM-{width}"),
            (Family::T18, 1024) => write!(f, "T18"),
            (Family::T18, width) => write!(f, "T18-{width}"),
            (Family::T19, 1024) => write!(f, "T19"),
            (Family::T19, width) => write!(f, "T19-{width}"),
            (Family::Bullet(_), width) => write!(f, "bullet-{width}"),
            (Family::Flat773(_), width) => write!(f, "flat773-{width}"),
        }?;
        if let Some(Quantisation { qa, qb, scale, rectifier }) = self.quantisation() {
            let activation = if rectifier == Rectifier::Squared { "screlu" } else { "crelu" };
            write!(f, ",qa={qa},qb={qb},scale={scale},{activation}")?;
        }
        Ok(())
    }
}

impl FromStr for Layout {
    type Err = LayoutError;

    fn from_str(text: &str) -> Result<Self, LayoutError> {
        let parsed = parse(&text.to_ascii_lowercase());
        let (family, width) = parsed.ok_or_else(|| LayoutError::Unknown(text.to_owned()))?;
        Self::new(family, width)
    }
}

fn parse(text: &str) -> Option<(Family, usize)> {
    let mut parts = text.split(',').map(str::trim);
    let (name, size) = match parts.next()? {
        name @ ("t18" | "t19") => (name, "1024"),
        shape => shape.split_once('-')?,
    };
    let digits = size.trim_end_matches(char::is_alphabetic);
    let family = match (name, &size[digits.len()..]) {
        ("kp", "") => Family::Kp,
        ("ka", "") => Family::Ka,
        ("hm", "a") => Family::HmA,
        ("hm", "b") => Family::HmB,
        ("hm", "c" | "") => Family::HmC,
        ("kz", "") => Family::Kz,
        ("kt", "") => Family::Kt,
        ("km", "") => Family::Km,
        ("t18", "") => Family::T18,
        ("t19", "") => Family::T19,
        ("bullet", "") => Family::Bullet(parse_quantisation(&mut parts)?),
        ("flat773", "") => Family::Flat773(parse_quantisation(&mut parts)?),
        _ => return None,
    };
    parts.next().is_none().then_some((family, digits.parse().ok()?))
}

fn parse_quantisation<'a>(options: impl Iterator<Item = &'a str>) -> Option<Quantisation> {
    let mut quantisation = Quantisation::BULLET;
    for option in options {
        match option.split_once('=') {
            Some(("qa", value)) => quantisation.qa = value.parse().ok()?,
            Some(("qb", value)) => quantisation.qb = value.parse().ok()?,
            Some(("scale", value)) => quantisation.scale = value.parse().ok()?,
            None if option == "crelu" => quantisation.rectifier = Rectifier::Clipped,
            None if option == "screlu" => quantisation.rectifier = Rectifier::Squared,
            _ => return None,
        }
    }
    Some(quantisation)
}
