use std::{
    ffi::OsString,
    io::{self, Cursor, Read},
    thread,
};

use anyhow::{Context, ensure};
use clap::CommandFactory;
use kibitzer::uci::{FrontEnd, serve};

use crate::{
    Cli,
    flags::EvaluationFlags,
    outcome::{Outcome, usage},
};

/// The search is recursive, and some systems give the main thread only 1 MiB.
const STACK_BYTES: usize = 16 << 20;

#[derive(clap::Args)]
pub struct Args {
    /// Run these UCI commands, each to its end, instead of reading standard input
    #[arg(value_name = "COMMAND")]
    commands: Vec<String>,

    #[command(flatten)]
    evaluation: EvaluationFlags,
}

impl Args {
    /// `implied` says that the user did not write `uci`.
    pub fn run(self, implied: bool) -> anyhow::Result<Outcome> {
        // `bench` means the same as a UCI command and as a subcommand.
        if let Some(first) = self.commands.first().filter(|first| implied && *first != "bench") {
            ensure!(
                Cli::command().find_subcommand(first).is_none(),
                usage(format!("the subcommand goes before its flags: kibitzer {first} …"))
            );
        }
        let input: Box<dyn Read + Send> = if self.commands.is_empty() {
            Box::new(io::stdin())
        } else {
            // The end of the input lets searches finish, where `quit` would stop them.
            let commands = self.commands.iter().take_while(|command| command.trim() != "quit");
            let script: String = commands.map(|command| format!("{command}\n")).collect();
            Box::new(Cursor::new(script))
        };
        let engine = FrontEnd::new(self.evaluation.load()?).with_loader(self.evaluation.loader());
        let mut engine = engine.with_syzygy_folders(self.evaluation.syzygy).context("--syzygy")?;
        let session = thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn(move || serve(&mut engine, input, io::stdout()))?;
        let served = session.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
        // A GUI goes on after an error, and would take a status other than 0 for a crash.
        let failed = served.errors > 0 && !self.commands.is_empty();
        Ok(if failed { Outcome::Incomplete } else { Outcome::Done })
    }
}

/// Makes `uci` the subcommand where GUIs and OpenBench give none: with no arguments, with flags
/// alone, or with a whole command such as `"genfens 8 seed 1 book None"` as one argument.
/// Also says whether it did.
pub fn by_default(arguments: impl Iterator<Item = OsString>) -> (Vec<OsString>, bool) {
    let mut arguments: Vec<_> = arguments.collect();
    let implied = arguments.get(1).is_none_or(|first| match &*first.to_string_lossy() {
        "--help" | "--version" => false,
        first => first.starts_with("--") || first.contains(' '),
    });
    if implied {
        arguments.insert(arguments.len().min(1), "uci".into());
    }
    (arguments, implied)
}
