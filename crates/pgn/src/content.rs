//! Files that may hold games or positions, such as books of openings.

use std::{
    fmt,
    io::{self, Cursor, Read},
    path::Path,
};

use kibitzer_text::{Input, LINE_BYTES, Lines, is_entry};

/// The decompressed content of a file, by its kind.
pub enum Content {
    /// PGN.
    Games(Input),
    /// A FEN or an EPD record on each line.
    Positions(Input),
}

impl Content {
    /// Opens a file, or standard input for `-`. Its extension tells the kind, or else its first line.
    ///
    /// # Errors
    ///
    /// If it cannot be read. The error does not name the path.
    pub fn open(path: impl AsRef<Path>) -> io::Result<Self> {
        let (mut input, mut start) = (kibitzer_text::open(&path)?, Vec::new());
        input.by_ref().take(2 * LINE_BYTES as u64).read_to_end(&mut start)?;
        let name = path.as_ref().to_string_lossy().to_lowercase();
        let plain = name.trim_end_matches(".zst").trim_end_matches(".gz");
        let is_list = match plain.rsplit('.').next() {
            Some("pgn") => false,
            Some("epd" | "fen") => true,
            _ => {
                let first =
                    Lines::new(&start[..]).map_while(Result::ok).find(|it| is_entry(&it.text));
                first.is_none_or(|line| {
                    line.text.split_whitespace().take(1).any(|it| it.contains('/'))
                })
            }
        };
        let input = Box::new(Cursor::new(start).chain(input));
        Ok(if is_list { Self::Positions(input) } else { Self::Games(input) })
    }
}

impl fmt::Debug for Content {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if matches!(self, Self::Games(_)) { "Games" } else { "Positions" })
    }
}
