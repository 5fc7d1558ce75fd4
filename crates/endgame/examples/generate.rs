//! Writes the built-in tables to standard output.

use std::io::{self, Write};

fn main() -> io::Result<()> {
    io::stdout().write_all(&kibitzer_endgame::generate(|name, bytes| eprintln!("{name}: {bytes}")))
}
