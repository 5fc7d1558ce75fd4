use std::path::PathBuf;

use kibitzer::eval::Tablebase;

use super::eval::answer_each;
use crate::{flags::tables, outcome::Outcome};

#[derive(clap::Args)]
#[command(after_help = "Prints one line for each position: the result for the side to move, from \
    -2 (loss) to 2 (win), a tab, and the plies to the next capture, pawn move or mate. 1 and -1 are \
    drawn by the fifty-move rule. The halfmove clock counts as 0, and - is what is not known.")]
pub struct Args {
    /// The position, or a file with a FEN or EPD on each line [default: standard input]
    #[arg(num_args = 0..=6)]
    fen: Vec<String>,

    /// Use the Syzygy tables in this folder too; up to four pieces need none. May be repeated
    #[arg(long, value_name = "FOLDER")]
    syzygy: Vec<PathBuf>,
}

impl Args {
    pub fn run(self) -> anyhow::Result<Outcome> {
        let tables = tables(&self.syzygy)?;
        answer_each(&self.fen, |position| {
            let answers = [tables.wdl(position)?.map(|wdl| wdl as i32), tables.dtz(position)?];
            Ok(answers.map(|answer| answer.map_or("-".into(), |it| it.to_string())).join("\t"))
        })
    }
}
