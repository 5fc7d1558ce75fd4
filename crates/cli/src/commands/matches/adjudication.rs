//! The flags that end games early.

use std::{
    num::NonZeroU32,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use kibitzer::arena::{Adjudication, Control, DrawRule, Referee, ResignRule};

use super::players::{Choice, Setup};
use crate::outcome::usage;

const REFEREE_NODES: u64 = 100_000;

#[derive(clap::Args)]
#[command(next_help_heading = "Adjudication (by default, none)")]
#[group(skip)]
pub struct Flags {
    /// Use fishtest's rules: --resign 600/3 --draw 34/20/8
    #[arg(long)]
    adjudicate: bool,

    /// A game is lost when both players score it beyond CP for so many moves
    #[arg(long, value_name = "CP/MOVES", value_parser = parse_resign)]
    resign: Option<ResignRule>,

    /// From move FROM, a game is drawn when both players score it within CP for so many moves
    #[arg(long, value_name = "FROM/CP/MOVES", value_parser = parse_draw)]
    draw: Option<DrawRule>,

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
    #[arg(long, value_name = "FILE")]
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
    referee_nodes: Option<u64>,

    /// The referee's depth
    #[arg(long, value_name = "PLIES")]
    referee_depth: Option<u32>,

    /// The largest lead that the referee calls a draw [default: 0]
    #[arg(long, value_name = "CP")]
    referee_margin: Option<u32>,
}

impl Flags {
    pub fn files(&self) -> [Option<&Path>; 2] {
        [self.referee.referee.as_deref(), self.referee.referee_net.as_deref()]
    }

    pub fn load(&self, setup: &Setup) -> Result<Adjudication> {
        ensure!(self.max_plies != Some(0), usage("--max-plies must be above zero"));
        let defaults =
            if self.adjudicate { Adjudication::fishtest() } else { Adjudication::default() };
        let mut rules = Adjudication::default();
        rules.resign = self.resign.or(defaults.resign);
        rules.draw = self.draw.or(defaults.draw);
        rules.max_plies = self.max_plies;
        rules.referee = self.referee.load(setup).context("the referee")?;
        Ok(rules)
    }
}

impl RefereeFlags {
    fn load(&self, setup: &Setup) -> Result<Option<Referee>> {
        let is_built_in = self.referee_default || self.referee_classical;
        if self.referee.is_none() && self.referee_net.is_none() && !is_built_in {
            return Ok(None);
        }
        let choice = Choice {
            program: self.referee.clone(),
            net: self.referee_net.clone(),
            classical: self.referee_classical,
            options: self.referee_option.clone(),
            ..Choice::default()
        };
        let nodes = self.referee_nodes.or(self.referee_depth.is_none().then_some(REFEREE_NODES));
        let mut control = Control::default();
        (control.nodes, control.depth) = (nodes, self.referee_depth);
        Ok(Some(Referee {
            player: choice.load(setup)?,
            control,
            margin: self.referee_margin.unwrap_or(0),
        }))
    }
}

/// The numbers of a rule, and the last of them as a count of moves.
fn parse_rule<const N: usize>(text: &str) -> Option<([u32; N], NonZeroU32)> {
    let numbers: Vec<u32> =
        text.split('/').map(|number| number.parse().ok()).collect::<Option<_>>()?;
    let (&moves, rest) = numbers.split_last()?;
    Some((rest.try_into().ok()?, NonZeroU32::new(moves)?))
}

fn parse_resign(text: &str) -> Result<ResignRule, &'static str> {
    let ([centipawns], moves) = parse_rule(text).ok_or("expected a rule such as 600/3")?;
    Ok(ResignRule { centipawns, moves })
}

fn parse_draw(text: &str) -> Result<DrawRule, &'static str> {
    let ([from_move, centipawns], moves) =
        parse_rule(text).ok_or("expected a rule such as 34/20/8")?;
    Ok(DrawRule { from_move, centipawns, moves })
}
