//! Writes the built-in results to standard output, or with the argument `dtz` the distances.

use std::io::{self, Write};

use kibitzer_endgame::{Kind, generate};

fn main() -> io::Result<()> {
    let kind = if std::env::args().any(|word| word == "dtz") { Kind::Dtz } else { Kind::Wdl };
    io::stdout().write_all(&generate(kind, |name, bytes| eprintln!("{name}: {bytes}")))
}
