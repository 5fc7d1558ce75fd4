//! The flags that choose the two players.

use std::{
    env,
    ffi::OsString,
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, Result, anyhow};
use kibitzer::{
    Analyser, Engine,
    arena::{Player, RandomMover},
    eval::Tablebase,
    nnue::{Backend, Layout},
    uci::FrontEnd,
};
use kibitzer_uci::{Engine as _, Log, OptionSpec, Program, Timeouts};

use crate::{
    digest::digest,
    engine_choice::{EngineChoice, OutsideFlags},
    flags::{CLASSICAL, EvaluationFlags, tables},
    outcome::usage,
};

/// Declares a player's flags under a prefix, which clap cannot add by itself.
macro_rules! player_flags {
    ($name:ident, $prefix:literal, $heading:literal) => {
        #[derive(clap::Args)]
        #[command(next_help_heading = $heading)]
        #[command(group(clap::ArgGroup::new(concat!($prefix, "player"))))]
        pub struct $name {
            /// Our engine with this NNUE network
            #[arg(id = concat!($prefix, "net"), long, value_name = "FILE")]
            #[arg(value_parser = crate::flags::network_file())]
            #[arg(group = concat!($prefix, "player"))]
            net: Option<PathBuf>,

            /// The network's layout, for a file that does not say
            #[arg(id = concat!($prefix, "layout"), long, value_name = "NAME")]
            #[arg(requires = concat!($prefix, "net"))]
            layout: Option<Layout>,

            /// Our engine with the hand-written evaluation
            #[arg(id = concat!($prefix, "classical"), long, group = concat!($prefix, "player"))]
            classical: bool,

            /// Our engine uses the Syzygy tables in this folder. May be repeated
            #[arg(id = concat!($prefix, "syzygy"), long, value_name = "FOLDER")]
            #[arg(conflicts_with_all = [concat!($prefix, "engine"), concat!($prefix, "random")])]
            syzygy: Vec<PathBuf>,

            /// An outside UCI engine
            #[arg(id = concat!($prefix, "engine"), long, value_name = "PROGRAM")]
            #[arg(group = concat!($prefix, "player"))]
            program: Option<PathBuf>,

            /// An argument for the outside engine. May be repeated
            #[arg(id = concat!($prefix, "engine-arg"), long, value_name = "TEXT")]
            #[arg(requires = concat!($prefix, "engine"), allow_hyphen_values = true)]
            arguments: Vec<OsString>,

            /// A player of random moves
            #[arg(id = concat!($prefix, "random"), long, group = concat!($prefix, "player"))]
            random: bool,

            /// A UCI option. May be repeated
            #[arg(id = concat!($prefix, "option"), long, value_name = "NAME=VALUE")]
            #[arg(value_parser = crate::flags::name_and_value, conflicts_with = concat!($prefix, "random"))]
            options: Vec<(String, String)>,

            /// An option that the outside engine does not declare. May be repeated
            #[arg(id = concat!($prefix, "hidden-option"), long, value_name = "NAME=VALUE")]
            #[arg(value_parser = crate::flags::name_and_value, requires = concat!($prefix, "engine"))]
            hidden_options: Vec<(String, String)>,

            /// Its name in the results
            #[arg(id = concat!($prefix, "name"), long, value_name = "TEXT")]
            name: Option<String>,
        }

        impl $name {
            pub fn choice(&self, hash_mib: usize) -> Choice {
                let evaluation = EvaluationFlags {
                    net: self.net.clone(),
                    layout: self.layout,
                    classical: self.classical,
                    syzygy: self.syzygy.clone(),
                    ..EvaluationFlags::default()
                };
                let outside = OutsideFlags {
                    engine: self.program.clone(),
                    option: self.options.clone(),
                    hidden_option: self.hidden_options.clone(),
                    engine_arg: self.arguments.clone(),
                };
                let engine = EngineChoice { evaluation, outside };
                Choice { engine, random: self.random, name: self.name.clone(), hash_mib }
            }
        }
    };
}

player_flags!(Candidate, "", "Candidate (by default, our engine)");
player_flags!(Opponent, "vs-", "Opponent (by default, our engine)");

#[derive(clap::Args)]
#[group(skip)]
pub struct Flags {
    /// The table size of both players, in each job
    #[arg(long, value_name = "MIB", default_value_t = Engine::DEFAULT_HASH_MIB)]
    hash: usize,

    /// The opponent's table size, if it differs
    #[arg(long, value_name = "MIB")]
    vs_hash: Option<usize>,

    #[command(flatten)]
    candidate: Candidate,

    #[command(flatten)]
    opponent: Opponent,
}

impl Flags {
    pub fn choices(&self) -> [Choice; 2] {
        [self.candidate.choice(self.hash), self.opponent.choice(self.vs_hash.unwrap_or(self.hash))]
    }

    pub fn load(&self, setup: &Setup) -> Result<[Player; 2]> {
        let [candidate, opponent] = self.choices();
        let candidate = candidate.load(setup).context("the candidate")?;
        let opponent = opponent.load(setup).context("the opponent")?;
        if candidate.name() != opponent.name() {
            return Ok([candidate, opponent]);
        }
        Ok([(candidate, "candidate"), (opponent, "opponent")].map(|(player, role)| {
            let name = format!("{} ({role})", player.name());
            player.with_name(name)
        }))
    }
}

/// What all players share.
#[derive(Clone)]
pub struct Setup {
    pub simd: Backend,
    pub timeout: Option<Duration>,
    /// Whether a journal needs to know programs and networks by their contents.
    pub digest_files: bool,
    pub log: Option<Log>,
}

/// One player as the flags describe it.
#[derive(Clone)]
pub struct Choice {
    pub engine: EngineChoice,
    pub random: bool,
    pub name: Option<String>,
    pub hash_mib: usize,
}

impl Choice {
    pub fn load(&self, setup: &Setup) -> Result<Player> {
        let player = match self.engine.program() {
            Some(program) => self.outside(program, setup)?,
            None if self.random => Player::new(RandomMover::default()),
            None => self.own(setup)?,
        };
        // Names reach the terminal, and an engine chooses its own.
        let name = self.name.as_deref().unwrap_or(player.name()).replace(char::is_control, " ");
        let player = player.with_name(name);
        Ok(if setup.digest_files { player.with_settings(self.settings()) } else { player })
    }

    fn outside(&self, program: Program, setup: &Setup) -> Result<Player> {
        let mut program = program.allow_missing_scores();
        if let Some(timeout) = setup.timeout {
            let mut timeouts = Timeouts::default();
            (timeouts.search, timeouts.grace) = (timeout, timeout.min(timeouts.grace));
            timeouts.after_error = timeout;
            program = program.with_timeouts(timeouts);
        }
        if let Some((log, path)) = setup.log.as_ref().zip(self.engine.outside.engine.as_ref()) {
            program =
                program.with_log(log, self.name.clone().unwrap_or(path.display().to_string()));
        }
        Ok(Player::new(program.start()?).with_hash_mib(self.hash_mib))
    }

    fn own(&self, setup: &Setup) -> Result<Player> {
        let evaluation = EvaluationFlags { simd: setup.simd, ..self.engine.evaluation.clone() };
        let mut hash_mib = self.hash_mib;
        let mut front_end = FrontEnd::from(evaluation.engine()?);
        let declared = front_end.options();
        for (name, text) in self.engine.options() {
            let option = OptionSpec::find(&declared, name).map_err(usage)?;
            let value = option.value(Some(text)).map_err(usage)?;
            match (&*option.name, value) {
                ("Hash", kibitzer_uci::OptionValue::Spin(mib)) => hash_mib = mib.try_into()?,
                (name, value) => {
                    let notices = front_end.set_option(name, &value);
                    notices.map_err(|error| anyhow!(error))?.iter().for_each(crate::outcome::warn);
                }
            }
        }
        let engine = front_end.into_engine();
        let name = match evaluation.net.as_deref().and_then(Path::file_stem) {
            Some(net) => format!("{} {}", engine.name(), net.display()),
            None if evaluation.classical => format!("{} {CLASSICAL}", engine.name()),
            None => engine.name(),
        };
        let player = match &setup.log {
            Some(log) => Player::new(log.around(self.name.as_ref().unwrap_or(&name), engine)),
            None => Player::new(engine),
        };
        Ok(player.with_name(name).with_hash_mib(hash_mib))
    }

    /// What must not change while a match is resumed. A rebuilt program is another player.
    fn settings(&self) -> String {
        let EvaluationFlags { net, layout, classical, syzygy, .. } = &self.engine.evaluation;
        let program = self.engine.program_file().or_else(|| env::current_exe().ok());
        let file =
            |kind: &str, path: Option<&Path>| Some(format!("{kind} {}", digest(path?).ok()?));
        let parts = [
            file("program", program.as_deref()),
            file("net", net.as_deref()),
            layout.map(|layout| layout.to_string()),
            classical.then(|| CLASSICAL.to_owned()),
            tables(syzygy).ok().filter(|_| !syzygy.is_empty()).map(|tables| tables.name()),
        ];
        let options = self.engine.options().map(|(name, value)| format!("{name}={value}"));
        let all = parts.into_iter().flatten().chain(self.engine.arguments()).chain(options);
        Vec::from_iter(all).join(", ")
    }
}
