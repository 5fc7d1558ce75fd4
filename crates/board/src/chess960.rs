//! The start positions of Chess960, by their standard (Scharnagl) numbers.

use crate::{Color, File, Piece, Position, Rank, Role, Setup, Square, Variant};

/// Where the knights stand among the five squares that the bishops and the queen leave.
const KNIGHTS: [[usize; 2]; 10] =
    [[0, 1], [0, 2], [0, 3], [0, 4], [1, 2], [1, 3], [1, 4], [2, 3], [2, 4], [3, 4]];

impl Position {
    /// The Chess960 start with a number from 0 to 959. Number 518 has the usual arrangement.
    ///
    /// ```
    /// use kibitzer_board::Position;
    ///
    /// let start = Position::chess960(0).unwrap();
    /// assert!(start.to_string().starts_with("bbqnnrkr/"));
    /// assert_eq!(start.chess960_number(), Some(0));
    /// ```
    pub fn chess960(number: u32) -> Option<Self> {
        Self::double_chess960(number, number)
    }

    /// The start of Double Chess960, in which each side has its own number.
    pub fn double_chess960(white: u32, black: u32) -> Option<Self> {
        let mut setup = Setup { variant: Variant::Chess960, ..Setup::START };
        for (color, number) in [(Color::White, white), (Color::Black, black)] {
            for (file, role) in File::ALL.into_iter().zip(back_rank(number)?) {
                setup.pieces.set(home(color, file), Some(Piece::new(color, role)));
            }
        }
        setup.castling_rooks = setup.pieces.by_role(Role::Rook);
        Some(Self::from_checked(&setup))
    }

    /// The number of this position, if it is a start of Chess960: with White to move and every right
    /// to castle. The counters and the variant do not matter.
    pub fn chess960_number(&self) -> Option<u32> {
        self.double_chess960_numbers()
            .filter(|[white, black]| white == black)
            .map(|[white, _]| white)
    }

    /// White's and Black's number, if this is a start of Double Chess960.
    pub fn double_chess960_numbers(&self) -> Option<[u32; 2]> {
        let [white, black] =
            [self.back_rank_number(Color::White)?, self.back_rank_number(Color::Black)?];
        (Self::double_chess960(white, black)?.board() == self.board()).then_some([white, black])
    }

    fn back_rank_number(&self, color: Color) -> Option<u32> {
        let roles = File::ALL.map(|file| self.piece_at(home(color, file)).map(Piece::role));
        let bishop =
            |first| roles[first..].iter().step_by(2).position(|&r| r == Some(Role::Bishop));
        let bishops = (bishop(1)? + 4 * bishop(0)?) as u32;
        let is_it = |&number: &u32| back_rank(number).is_some_and(|rank| rank.map(Some) == roles);
        (bishops..960).step_by(16).find(is_it)
    }
}

fn home(color: Color, file: File) -> Square {
    Square::new(file, Rank::First.relative_to(color))
}

/// The number's digits, in bases 4, 4, 6 and 10, place the bishops, the queen and the knights.
fn back_rank(number: u32) -> Option<[Role; 8]> {
    let [left_knight, right_knight] = *KNIGHTS.get((number / 96) as usize)?;
    let number = number as usize;
    let mut roles = [None; 8];
    roles[number % 4 * 2 + 1] = Some(Role::Bishop);
    roles[number / 4 % 4 * 2] = Some(Role::Bishop);
    for (free_square, role) in [
        (number / 16 % 6, Role::Queen),
        (right_knight, Role::Knight),
        (left_knight, Role::Knight),
        (1, Role::King),
    ] {
        *roles.iter_mut().filter(|role| role.is_none()).nth(free_square)? = Some(role);
    }
    Some(roles.map(|role| role.unwrap_or(Role::Rook)))
}
