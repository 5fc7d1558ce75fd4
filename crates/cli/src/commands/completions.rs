use clap::CommandFactory;

use crate::{Cli, outcome::Outcome, output::print};

#[derive(clap::Args)]
#[command(after_help = "For example, add this to ~/.bashrc: source <(kibitzer completions bash)")]
pub struct Args {
    /// The shell to write them for
    shell: clap_complete::Shell,
}

impl Args {
    pub fn run(self) -> anyhow::Result<Outcome> {
        // The generator panics if it cannot write, so it writes to memory.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "kibitzer", &mut script);
        print(script)?;
        Ok(Outcome::Done)
    }
}
