//! Compact forms for storage. `docs/limits.md` describes their bytes.

mod game;
mod position;

use crc::{CRC_16_IBM_3740, Crc};

use crate::PositionError;

const VERSION: u8 = 1;
/// The first byte of a game with a preface, which has version 2 and the preface last.
const GAME_WITH_PREFACE: u8 = (Kind::Game as u8) << 4 | 2;
static CHECKSUM: Crc<u16> = Crc::<u16>::new(&CRC_16_IBM_3740);

/// What a packed form holds. Its first byte has this in the high half and the version in the low.
#[derive(Clone, Copy)]
enum Kind {
    Position = 1,
    History = 2,
    Game = 3,
}

/// A position whose counters do not fit in its packed form. No game by the rules gets so far.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a packed position cannot count more than 65535 moves")]
#[non_exhaustive]
pub struct PackError;

/// Why some bytes are not a packed position, history or game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum UnpackError {
    /// They are something other than the named thing.
    #[error("the bytes are not a packed {0}")]
    Kind(&'static str),
    /// They have this version, which is not known.
    #[error("the packed form has version {0}, which is too new to be read")]
    Version(u8),
    /// They have been changed, cut or added to.
    #[error("the packed form is damaged: its checksum is wrong")]
    Checksum,
    /// The named part makes no sense, though the checksum is right.
    #[error("the packed form has an invalid {0}")]
    Invalid(&'static str),
    /// The position breaks a rule.
    #[error("the packed position is illegal: {0}")]
    Illegal(#[from] PositionError),
}

impl Kind {
    fn first_byte(self) -> u8 {
        (self as u8) << 4 | VERSION
    }

    /// The bytes between the first and the checksum, once those have been checked.
    fn contents(self, bytes: &[u8]) -> Result<&[u8], UnpackError> {
        let name = match self {
            Self::Position => "position",
            Self::History => "history",
            Self::Game => "game",
        };
        match bytes.first() {
            Some(&first) if first == self.first_byte() => {}
            Some(&GAME_WITH_PREFACE) if matches!(self, Self::Game) => {}
            Some(first) if first >> 4 == self as u8 => {
                return Err(UnpackError::Version(first & 15));
            }
            _ => return Err(UnpackError::Kind(name)),
        }
        match bytes.split_last_chunk() {
            Some((all @ [_, contents @ ..], &sum)) if checksum(all) == sum => Ok(contents),
            _ => Err(UnpackError::Checksum),
        }
    }
}

fn checksum(bytes: &[u8]) -> [u8; 2] {
    CHECKSUM.checksum(bytes).to_be_bytes()
}
