//! Standard Algebraic Notation.

use alloc::string::ToString;
use core::{
    fmt::{self, Write},
    str::FromStr,
};

use crate::{File, IllegalMove, Move, MoveError, MoveKind, Piece, Position, Rank, Role, Square};

/// A move in Standard Algebraic Notation, such as `Nbd7` or `exd8=Q#`, not yet checked against a
/// position.
///
/// Parsing also takes what people write: `0-0`, figurines, `e8Q`, `Ng1-f3`, `g1f3`, and `--` or
/// `Z0` for a null move. Check marks are not verified. A missing `x` is forgiven, but one that is
/// written must capture.
///
/// ```
/// use kibitzer_board::Position;
///
/// let position = Position::start();
/// let mv = position.parse_san("Ng1-f3")?;
/// assert_eq!(position.san(mv)?.to_string(), "Nf3");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct San {
    body: Body,
    mark: Option<char>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Body {
    Step(Step),
    Castle { kingside: bool },
    Null,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Step {
    /// `None` where no letter is written.
    role: Option<Role>,
    file: Option<File>,
    rank: Option<Rank>,
    capture: bool,
    to: Square,
    promotion: Option<Role>,
}

impl Step {
    fn fits(&self, position: &Position, mv: Move) -> bool {
        let from = mv.from();
        let role = position.piece_at(from).map(Piece::role);
        let role_fits = match self.role {
            Some(_) => role == self.role,
            None if self.file.is_some() && self.rank.is_some() => true,
            // A pawn's capture names its file, so `d5` is never one.
            None => {
                role == Some(Role::Pawn)
                    && (self.file.is_some() || self.capture || from.file() == self.to.file())
            }
        };
        mv.to() == self.to
            && mv.kind() != MoveKind::Castle
            && role_fits
            && mv.promotion() == self.promotion
            && self.file.is_none_or(|file| file == from.file())
            && self.rank.is_none_or(|rank| rank == from.rank())
            && (!self.capture || position.captured(mv).is_some())
    }

    /// The shortest description of a legal move that is not castling.
    fn describe(position: &Position, mv: Move) -> Self {
        let (from, piece) = (mv.from(), position.piece_at(mv.from()));
        let role = piece.map(Piece::role).filter(|&role| role != Role::Pawn);
        let capture = position.captured(mv).is_some();
        let mut step =
            Self { role, file: None, rank: None, capture, to: mv.to(), promotion: mv.promotion() };
        let Some(role) = role else {
            return Self { file: capture.then_some(from.file()), ..step };
        };
        let twins = (position.pieces().of(position.turn(), role) ^ from).into_iter();
        let rivals = twins.filter(|&twin| position.is_legal(Move::normal(twin, mv.to())));
        if rivals.clone().next().is_some() {
            let same_file = rivals.clone().any(|rival| rival.file() == from.file());
            let same_rank = rivals.clone().any(|rival| rival.rank() == from.rank());
            step.file = (!same_file || same_rank).then_some(from.file());
            step.rank = same_file.then_some(from.rank());
        }
        step
    }

    fn parse(mut text: &str) -> Option<Self> {
        let role = text.chars().next().and_then(role_of_symbol);
        if role.is_some() {
            text = &text[text.ceil_char_boundary(1)..];
        }
        let promotion = take_last(&mut text, |c| {
            role_of_symbol(c.to_ascii_uppercase()).filter(|role| Role::PROMOTIONS.contains(role))
        });
        if promotion.is_some() {
            text = text.strip_suffix('=').unwrap_or(text);
        }
        let to_rank = take_last(&mut text, Rank::from_char)?;
        let to = Square::new(take_last(&mut text, File::from_char)?, to_rank);
        let link = take_last(&mut text, |c| matches!(c, 'x' | ':' | '×' | '-').then_some(c));
        let rank = take_last(&mut text, Rank::from_char);
        let file = take_last(&mut text, File::from_char);
        let capture = link.is_some_and(|link| link != '-');
        text.is_empty().then_some(Self { role, file, rank, capture, to, promotion })
    }
}

/// Takes the last character off `text` if `read` makes something of it.
fn take_last<T>(text: &mut &str, read: impl Fn(char) -> Option<T>) -> Option<T> {
    let mut letters = text.chars();
    let value = read(letters.next_back()?)?;
    *text = letters.as_str();
    Some(value)
}

/// The role of an upper-case letter or a figurine.
fn role_of_symbol(symbol: char) -> Option<Role> {
    match "♙♘♗♖♕♔♟♞♝♜♛♚".chars().position(|figurine| figurine == symbol) {
        Some(index) => Some(Role::ALL[index % 6]),
        None => Role::from_char(symbol).filter(|_| symbol.is_ascii_uppercase()),
    }
}

impl San {
    /// The legal move that this names. A null move gives [`Move::NULL`] unless in check.
    ///
    /// # Errors
    ///
    /// If no legal move fits, or several do.
    pub fn to_move(&self, position: &Position) -> Result<Move, MoveError> {
        if self.body == Body::Null && !position.is_check() {
            return Ok(Move::NULL);
        }
        let moves = position.legal_moves();
        let mut fitting = moves.iter().filter(|&&mv| match self.body {
            Body::Step(step) => mv.to() == step.to && step.fits(position, mv),
            Body::Castle { kingside } => {
                mv.kind() == MoveKind::Castle && kingside == (mv.to() > mv.from())
            }
            Body::Null => false,
        });
        match (fitting.next(), fitting.next()) {
            (Some(&mv), None) => Ok(mv),
            (None, _) => Err(MoveError::Illegal(self.to_string())),
            _ => Err(MoveError::Ambiguous(self.to_string())),
        }
    }
}

impl Position {
    /// Parses a [`San`] and finds the move that it names.
    ///
    /// # Errors
    ///
    /// If the text is not a move, or does not name exactly one legal move.
    pub fn parse_san(&self, text: &str) -> Result<Move, MoveError> {
        text.parse::<San>()?.to_move(self)
    }

    /// A move in SAN, with its check mark. A null move is `--`.
    ///
    /// # Errors
    ///
    /// As [`play`](Self::play).
    pub fn san(&self, mv: Move) -> Result<San, IllegalMove> {
        let next = self.play(mv)?;
        let body = match mv.kind() {
            MoveKind::Null => Body::Null,
            MoveKind::Castle => Body::Castle { kingside: mv.to() > mv.from() },
            _ => Body::Step(Step::describe(self, mv)),
        };
        Ok(San { body, mark: next.is_check().then(|| if next.is_checkmate() { '#' } else { '+' }) })
    }
}

impl FromStr for San {
    type Err = MoveError;

    fn from_str(text: &str) -> Result<Self, MoveError> {
        let bare = text.trim_end_matches(['+', '#']);
        let body = match bare {
            "O-O" | "0-0" | "o-o" => Body::Castle { kingside: true },
            "O-O-O" | "0-0-0" | "o-o-o" => Body::Castle { kingside: false },
            "--" | "Z0" => Body::Null,
            _ => Body::Step(Step::parse(bare).ok_or_else(|| MoveError::Syntax(text.to_string()))?),
        };
        Ok(Self { body, mark: text[bare.len()..].chars().next_back() })
    }
}

impl fmt::Display for San {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // The longest is `Pe7xd8=Q+`. Writing it in one piece lets callers pad it.
        let mut text = arrayvec::ArrayString::<9>::new();
        match self.body {
            Body::Null => text.push_str("--"),
            Body::Castle { kingside } => text.push_str(if kingside { "O-O" } else { "O-O-O" }),
            Body::Step(Step { role, file, rank, capture, to, promotion }) => {
                let lead = [
                    role.map(Role::to_char),
                    file.map(File::to_char),
                    rank.map(Rank::to_char),
                    capture.then_some('x'),
                ];
                lead.into_iter().flatten().for_each(|letter| text.push(letter));
                write!(text, "{to}")?;
                if let Some(role) = promotion {
                    write!(text, "={}", role.to_char())?;
                }
            }
        }
        self.mark.into_iter().for_each(|mark| text.push(mark));
        f.pad(&text)
    }
}
