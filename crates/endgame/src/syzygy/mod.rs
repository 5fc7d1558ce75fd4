//! The Syzygy file format: from a position to the value that a file stores for it.

pub mod arrangement;
pub mod code;
mod lead;
mod source;
pub mod subtable;
mod table;

use std::{fmt, io};

pub use source::{Files, Source};
pub use table::{Kind, Table};

/// Why a file gave no value.
#[derive(Debug)]
pub enum Fault {
    Damaged(&'static str),
    Io(io::Error),
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Damaged(how) => write!(f, "the table is damaged: {how}"),
            Self::Io(error) => write!(f, "the table cannot be read: {error}"),
        }
    }
}

#[inline(always)]
fn ensure(sound: bool, damage: &'static str) -> Result<(), Fault> {
    if sound { Ok(()) } else { Err(Fault::Damaged(damage)) }
}

/// Reads the head of a file from front to back.
struct Cursor<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl<'a> Cursor<'a> {
    fn take(&mut self, length: usize) -> Result<&'a [u8], Fault> {
        let taken = self.bytes.get(self.at..self.at + length);
        self.at += length;
        taken.ok_or(Fault::Damaged("it ends in its header"))
    }

    /// A little-endian number of up to four bytes.
    fn number(&mut self, length: usize) -> Result<u32, Fault> {
        Ok(self.take(length)?.iter().rev().fold(0, |number, &byte| number << 8 | u32::from(byte)))
    }

    fn align(&mut self) {
        self.at = self.at.next_multiple_of(2);
    }
}
