//! The `kibitzer-gnn` program: flags, files and progress.

#![forbid(unsafe_code)]

mod data;
mod flags;
mod games;
mod journal;
mod judge;
mod speed;
mod train;
mod uci;

use std::{
    fmt::Display,
    io::{self, Write},
    process::ExitCode,
};

use clap::{Parser, Subcommand};

/// A chess evaluator that sees the board as a graph. With no command, it speaks UCI.
#[derive(Parser)]
#[command(name = "kibitzer-gnn", version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,

    #[command(flatten)]
    uci: uci::Args,
}

#[derive(Subcommand)]
enum Command {
    /// Print each position's centipawns for the side to move, one a line
    Eval(judge::Eval),

    /// Score a move at the end of a game. The higher, the better for its mover
    #[cfg(feature = "pgn")]
    Score(judge::Score),

    /// Draw the attention that each square got, as SVG
    Attention(judge::Attention),

    /// Make labelled positions
    Data(Box<data::Args>),

    /// Train a model
    Train(train::Args),

    /// Time inference and training on a folder of data
    Speed(speed::Args),

    /// Play by looking one ply ahead, over UCI
    Uci(uci::Args),
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    let result = match cli.command.unwrap_or(Command::Uci(cli.uci)) {
        Command::Eval(args) => args.run(),
        #[cfg(feature = "pgn")]
        Command::Score(args) => args.run(),
        Command::Attention(args) => args.run(),
        Command::Data(args) => args.run(),
        Command::Train(args) => args.run(),
        Command::Speed(args) => args.run(),
        Command::Uci(args) => args.run(),
    };
    result.unwrap_or_else(|error| {
        // Whoever reads the output has left, as `head` does.
        if error
            .downcast_ref::<io::Error>()
            .is_some_and(|it| it.kind() == io::ErrorKind::BrokenPipe)
        {
            return ExitCode::SUCCESS;
        }
        warn(format_args!("{error:#}"));
        ExitCode::FAILURE
    })
}

/// Writes a line to standard error, with any control codes from the input escaped.
fn warn(message: impl Display) {
    let escape = |c: char| if c.is_control() { c.escape_debug().to_string() } else { c.into() };
    let line: String = message.to_string().chars().map(escape).collect();
    let _ = writeln!(io::stderr(), "kibitzer-gnn: {line}");
}
