//! The flags that end games early.

use std::{path::PathBuf, sync::Arc};

use anyhow::{Context, Result, ensure};
use kibitzer::arena::{Adjudication, Control, DrawRule, Referee, ResignRule};

use super::players::{Choice, Setup};
use crate::{engine_choice::EngineChoice, flags::tables, outcome::usage};

const REFEREE_NODES: u64 = 100_000;

#[derive(clap::Args)]
#[command(next_help_heading = "Adjudication (by default, none)")]
#[group(skip)]
pub struct Flags {
    /// Use fishtest's rules: --resign 600/3 --draw 34/20/8
    #[arg(long)]
    adjudicate: bool,

    /// A game is lost when both players score it beyond CP for so many moves
    #[arg(long, value_name = "CP/MOVES")]
    resign: Option<ResignRule>,

    /// From move FROM, a game is drawn when both players score it within CP for so many moves
    /// without a capture or a pawn move
    #[arg(long, value_name = "FROM/CP/MOVES")]
    draw: Option<DrawRule>,

    /// End games as soon as the endgame tables know their result
    #[arg(long)]
    adjudicate_tables: bool,

    /// The same, with the Syzygy tables in this folder too. May be repeated
    #[arg(long, value_name = "FOLDER")]
    adjudicate_syzygy: Vec<PathBuf>,

    /// End games so many plies after the opening: by the referee's score, or else as draws
    #[arg(long, value_name = "N")]
    max_plies: Option<u32>,

    #[command(flatten)]
    referee: RefereeFlags,
}

#[derive(clap::Args)]
#[group(id = "any_referee_flag", requires_all = ["max_plies", "the_referee"])]
#[command(group(clap::ArgGroup::new("the_referee")
    .args(["referee", "referee_net", "referee_default", "referee_classical"])))]
struct RefereeFlags {
    /// The referee is this outside UCI engine
    #[arg(long, value_name = "PROGRAM")]
    referee: Option<PathBuf>,

    /// The referee is our engine with this network
    #[arg(long, value_name = "FILE", value_parser = crate::flags::network_file())]
    referee_net: Option<PathBuf>,

    /// The referee is our engine with its built-in network
    #[arg(long)]
    referee_default: bool,

    /// The referee is our engine with the hand-written evaluation
    #[arg(long)]
    referee_classical: bool,

    /// A UCI option of the referee. May be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = crate::flags::name_and_value)]
    referee_option: Vec<(String, String)>,

    /// The referee's nodes [default: 100000, unless a depth is given]
    #[arg(long, value_name = "N")]
    #[arg(value_parser = kibitzer_text::count::<u64>)]
    referee_nodes: Option<u64>,

    /// The referee's depth
    #[arg(long, value_name = "PLIES")]
    referee_depth: Option<u32>,

    /// The largest lead that the referee calls a draw [default: 0]
    #[arg(long, value_name = "CP")]
    referee_margin: Option<u32>,
}

impl Flags {
    pub fn files(&self) -> Vec<PathBuf> {
        self.referee.choice().engine.files()
    }

    pub fn load(&self, setup: &Setup) -> Result<Adjudication> {
        ensure!(self.max_plies != Some(0), usage("--max-plies must be above zero"));
        let mut rules =
            if self.adjudicate { Adjudication::fishtest() } else { Adjudication::default() };
        rules.resign = self.resign.or(rules.resign);
        rules.draw = self.draw.or(rules.draw);
        rules.max_plies = self.max_plies;
        if self.adjudicate_tables || !self.adjudicate_syzygy.is_empty() {
            rules.tables = Some(Arc::new(tables(&self.adjudicate_syzygy)?));
        }
        rules.referee = self.referee.load(setup).context("the referee")?;
        Ok(rules)
    }
}

impl RefereeFlags {
    fn choice(&self) -> Choice {
        let mut engine = EngineChoice::default();
        engine.evaluation.net = self.referee_net.clone();
        engine.evaluation.classical = self.referee_classical;
        engine.outside.engine = self.referee.clone();
        engine.outside.option = self.referee_option.clone();
        Choice { engine, random: false, name: None, hash_mib: kibitzer::Engine::DEFAULT_HASH_MIB }
    }

    fn load(&self, setup: &Setup) -> Result<Option<Referee>> {
        let is_built_in = self.referee_default || self.referee_classical;
        if self.referee.is_none() && self.referee_net.is_none() && !is_built_in {
            return Ok(None);
        }
        let nodes = self.referee_nodes.or(self.referee_depth.is_none().then_some(REFEREE_NODES));
        let mut control = Control::default();
        (control.nodes, control.depth) = (nodes, self.referee_depth);
        Ok(Some(Referee {
            player: self.choice().load(setup)?,
            control,
            margin: self.referee_margin.unwrap_or(0),
        }))
    }
}
