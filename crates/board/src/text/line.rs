//! A position and the moves after it, as text.

use alloc::{format, string::String};

use super::{MoveError, ParsePositionError};
use crate::{Color, History, IllegalMove, Move, Position, San, Setup, Variant};

/// Why a FEN and some moves are not a [`History`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ParseHistoryError {
    /// The FEN is not a legal position.
    #[error(transparent)]
    Start(#[from] ParsePositionError),
    /// The move of this number, from 1, cannot be played.
    #[error("move {0}: {1}")]
    Move(usize, MoveError),
}

impl History {
    /// Plays moves in UCI form or SAN from a FEN. Castling rights that fit only Chess960 make it
    /// that, whatever `variant` says.
    ///
    /// ```
    /// use kibitzer_board::{History, Variant};
    ///
    /// let fen = "4k3/8/8/8/8/8/4P3/4K3 w - - 0 1";
    /// assert_eq!(History::parse(fen, Variant::Standard, ["e2e4", "Kd7"])?.moves().len(), 2);
    /// let error = History::parse(fen, Variant::Standard, ["e4", "e4e5"]).unwrap_err();
    /// assert_eq!(error.to_string(), "move 2: e4e5 is not a legal move");
    /// # Ok::<(), kibitzer_board::ParseHistoryError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the position or a move is not legal.
    pub fn parse(
        fen: &str,
        variant: Variant,
        moves: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Self, ParseHistoryError> {
        let mut history = Self::new(start(fen, variant)?);
        history.play_texts(moves)?;
        Ok(history)
    }

    /// Plays moves in UCI form or SAN.
    ///
    /// # Errors
    ///
    /// If one is not legal. Those before it stay played.
    pub fn play_texts(
        &mut self,
        moves: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<(), ParseHistoryError> {
        for (text, number) in moves.into_iter().zip(1..) {
            let wrong = |error| ParseHistoryError::Move(number, error);
            let mv = self.position().parse_move(text.as_ref()).map_err(wrong)?;
            self.play(mv).map_err(|_| wrong(MoveError::Illegal(text.as_ref().into())))?;
        }
        Ok(())
    }

    /// Its moves as [`Position::numbered_san`] writes them.
    pub fn numbered_san(&self) -> String {
        let mut text = String::new();
        for (pair, &mv) in self.positions().windows(2).zip(self.moves()) {
            let (number, san) = (pair[0].fullmove_number(), San::of_legal(&pair[0], mv, &pair[1]));
            text += &match (pair[0].turn(), text.is_empty()) {
                (Color::White, true) => format!("{number}. {san}"),
                (Color::White, false) => format!(" {number}. {san}"),
                (Color::Black, true) => format!("{number}... {san}"),
                (Color::Black, false) => format!(" {san}"),
            };
        }
        text
    }
}

impl Position {
    /// A line from here in SAN with move numbers, such as `12... Nf6 13. O-O`.
    ///
    /// # Errors
    ///
    /// If one of its moves is not legal.
    pub fn numbered_san(&self, moves: &[Move]) -> Result<String, IllegalMove> {
        let mut line = History::with_capacity(*self, moves.len());
        moves.iter().try_for_each(|&mv| line.play(mv))?;
        Ok(line.numbered_san())
    }

    /// A legal move in UCI form or SAN, or the null move, which only [`play`](Self::play) takes.
    ///
    /// # Errors
    ///
    /// If the text is neither, or fits no one legal move.
    pub fn parse_move(&self, text: &str) -> Result<Move, MoveError> {
        match self.parse_uci(text) {
            Err(MoveError::Syntax(_)) => self.parse_san(text),
            other => other,
        }
    }
}

fn start(fen: &str, variant: Variant) -> Result<Position, ParsePositionError> {
    match variant {
        Variant::Standard => fen.parse(),
        Variant::Chess960 => {
            let setup = fen.parse().map_err(ParsePositionError::Syntax)?;
            Setup { variant, ..setup }
                .without_impossible_rights()
                .try_into()
                .map_err(ParsePositionError::Illegal)
        }
    }
}
