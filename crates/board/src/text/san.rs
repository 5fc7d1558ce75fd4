//! Standard Algebraic Notation.

use alloc::string::ToString;
use core::{fmt, str::FromStr};

use arrayvec::ArrayString;

use crate::{
    Bitboard, Board, File, IllegalMove, Move, MoveError, MoveKind, Piece, Portable, Position, Rank,
    Role, Square,
};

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
    pub(super) body: Body,
    mark: Option<char>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Body {
    Step(Step),
    Castle { kingside: bool },
    Null,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Step {
    /// `None` where no letter is written.
    pub role: Option<Role>,
    pub file: Option<File>,
    pub rank: Option<Rank>,
    pub capture: bool,
    pub to: Square,
    pub promotion: Option<Role>,
}

impl Step {
    /// The shortest description of a legal move that is not castling.
    #[inline]
    fn describe(board: &Board, role: Option<Role>, mv: Move) -> Self {
        let (from, to) = (mv.from(), mv.to());
        let role = role.filter(|&role| role != Role::Pawn);
        let capture = board.pieces().occupied().contains(to) || mv.kind() == MoveKind::EnPassant;
        let mut step =
            Self { role, file: None, rank: None, capture, to, promotion: mv.promotion() };
        let Some(role) = role else {
            return Self { file: capture.then_some(from.file()), ..step };
        };
        let rivals = board.rivals(role, from, to);
        if rivals.any() {
            let same_file = (rivals & Bitboard::file(from.file())).any();
            let same_rank = (rivals & Bitboard::rank(from.rank())).any();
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
    if symbol.is_ascii() {
        return Role::from_char(symbol).filter(|_| symbol.is_ascii_uppercase());
    }
    let index = "♙♘♗♖♕♔♟♞♝♜♛♚".chars().position(|figurine| figurine == symbol)?;
    Some(Role::ALL[index % 6])
}

impl San {
    /// The legal move that this names. A null move gives [`Move::NULL`] unless in check.
    ///
    /// # Errors
    ///
    /// If no legal move fits, or several do.
    pub fn to_move(&self, position: &Position) -> Result<Move, MoveError> {
        position.board().find(*self).map(|(_, mv)| mv)
    }

    /// `FromStr` without an error to allocate.
    pub(super) fn parse(text: &str) -> Option<Self> {
        let bare = text.trim_end_matches(['+', '#']);
        let body = match bare {
            "O-O" | "0-0" | "o-o" => Body::Castle { kingside: true },
            "O-O-O" | "0-0-0" | "o-o-o" => Body::Castle { kingside: false },
            "--" | "Z0" => Body::Null,
            _ => Body::Step(Step::parse(bare)?),
        };
        Some(Self { body, mark: text[bare.len()..].chars().next_back() })
    }

    /// Describes a legal move or a null move, given the positions on either side of it.
    pub(crate) fn of_legal(before: &Position, mv: Move, after: &Position) -> Self {
        let role = before.piece_at(mv.from()).map(Piece::role);
        Self::new(before.board(), role, mv, after.is_check().then(|| after.is_checkmate()))
    }

    /// The same from boards.
    #[inline]
    pub(crate) fn between(before: &Board, mv: Move, after: &Board) -> Self {
        let mates = after.checkers_with(Portable).any().then(|| after.is_checkmate());
        Self::new(before, before.pieces().role_at(mv.from()), mv, mates)
    }

    /// `mates` is `None` unless the move gives check.
    #[inline(always)]
    fn new(before: &Board, role: Option<Role>, mv: Move, mates: Option<bool>) -> Self {
        let body = match mv.kind() {
            MoveKind::Null => Body::Null,
            MoveKind::Castle => Body::Castle { kingside: mv.to() > mv.from() },
            _ => Body::Step(Step::describe(before, role, mv)),
        };
        Self { body, mark: mates.map(|mates| if mates { '#' } else { '+' }) }
    }

    /// Gives the letters that `Display` writes.
    #[inline]
    pub(crate) fn spell(self, mut take: impl FnMut(char)) {
        // The mask tells the compiler that each letter takes one byte.
        let mut push = |letter: Option<char>| {
            letter.into_iter().for_each(|letter| take((letter as u8 & 0x7f).into()));
        };
        match self.body {
            Body::Null => "--".chars().map(Some).for_each(&mut push),
            Body::Castle { kingside } => {
                let letters = if kingside { "O-O" } else { "O-O-O" };
                letters.chars().map(Some).for_each(&mut push);
            }
            Body::Step(Step { role, file, rank, capture, to, promotion }) => {
                push(role.map(Role::to_char));
                push(file.map(File::to_char));
                push(rank.map(Rank::to_char));
                push(capture.then_some('x'));
                push(Some(to.file().to_char()));
                push(Some(to.rank().to_char()));
                push(promotion.map(|_| '='));
                push(promotion.map(Role::to_char));
            }
        }
        push(self.mark);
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
        Ok(San::of_legal(self, mv, &self.play(mv)?))
    }
}

impl FromStr for San {
    type Err = MoveError;

    fn from_str(text: &str) -> Result<Self, MoveError> {
        Self::parse(text).ok_or_else(|| MoveError::Syntax(text.to_string()))
    }
}

impl fmt::Display for San {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // The longest is `Pe7xd8=Q+`.
        let mut text = ArrayString::<9>::new();
        self.spell(|letter| text.push(letter));
        f.pad(&text)
    }
}
