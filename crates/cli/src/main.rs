//! The `kibitzer` program: flags, files and progress. The chess is in the libraries.

mod commands;
mod conditions;
mod digest;
mod engine_choice;
mod flags;
mod http;
mod memory;
mod online;
mod outcome;
mod output;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Analyse chess games, play over UCI and run matches.
#[derive(Parser)]
#[command(name = "kibitzer", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Score and judge every move of the games in PGN files
    #[command(alias = "analyze")]
    Analyse(Box<commands::analyse::Args>),

    /// Present a finished analysis in another format, or each player's insights
    Report(commands::report::Args),

    /// Turn the errors in a finished analysis into exercises
    Exercises(commands::exercises::Args),

    /// Show a position: judge the last move, and give the best line and the threat
    Board(commands::board::Args),

    /// Search lists of positions, or score a test suite
    Search(commands::search::Args),

    /// Select, count and convert games, with no engine
    Games(Box<commands::games::Args>),

    /// Score analysis strategies against Lichess's scores or a deep reference
    Study(Box<commands::study::Args>),

    /// Join the shards of an analysis in game order
    Merge(commands::merge::Args),

    /// Analyse a sample of finished games again, and compare
    Verify(commands::verify::Args),

    /// Evaluate positions without searching
    Eval(commands::eval::Args),

    /// Look up the exact result of endings
    Probe(commands::probe::Args),

    /// Get Stockfish's networks, describe one, write it back, or fit its win/draw/loss model
    Net(commands::net::Args),

    /// Count the ways to play a number of plies
    Perft(commands::perft::Args),

    /// Time a fixed search and print the engine's signature
    Bench(commands::bench::Args),

    /// Play pairs of games between a candidate and an opponent
    Match(Box<commands::matches::Args>),

    /// Play a round robin or a gauntlet, and rate the players
    Tournament(Box<commands::matches::tournament::Args>),

    /// Tune an engine's options by SPSA
    Tune(Box<commands::matches::tune::Args>),

    /// Judge the result of a match, or cost a test before playing it
    Sprt(commands::sprt::Args),

    /// Make labelled positions to train a network on
    Data(Box<commands::data::Args>),

    /// Train a network
    Train(Box<commands::train::Args>),

    /// Print a script that completes commands and flags in a shell
    Completions(commands::completions::Args),

    /// Speak UCI, as the program does when it is given no command
    Uci(commands::uci::Args),
}

fn main() -> ExitCode {
    memory::fit_to_cap();
    let (arguments, uci_is_implied) = commands::uci::by_default(std::env::args_os());
    let cli = match Cli::try_parse_from(arguments) {
        Ok(cli) => cli,
        Err(error) => return outcome::of_flags(&error),
    };
    outcome::exit_code(match cli.command {
        Command::Analyse(args) => args.run(),
        Command::Report(args) => args.run(),
        Command::Exercises(args) => args.run(),
        Command::Board(args) => args.run(),
        Command::Search(args) => args.run(),
        Command::Games(args) => args.run(),
        Command::Study(args) => args.run(),
        Command::Merge(args) => args.run(),
        Command::Verify(args) => args.run(),
        Command::Eval(args) => args.run(),
        Command::Probe(args) => args.run(),
        Command::Net(args) => args.run(),
        Command::Perft(args) => args.run(),
        Command::Bench(args) => args.run(),
        Command::Match(args) => args.run(),
        Command::Tournament(args) => args.run(),
        Command::Tune(args) => args.run(),
        Command::Sprt(args) => args.run(),
        Command::Data(args) => args.run(),
        Command::Train(args) => args.run(),
        Command::Completions(args) => args.run(),
        Command::Uci(args) => args.run(uci_is_implied),
    })
}
