//! Matches among any number of players, and their ratings.

use std::{
    collections::{BTreeMap, HashSet},
    fmt,
    ops::ControlFlow,
};

use kibitzer_chart::{FirstColumn, table};
use kibitzer_sprt::{Rating, fit_ratings};
use serde_json::{Value, json};

use crate::{
    Book, Conditions, Contest, Control, Fault, Journal, Match, MatchError, Pair, Player, Stage,
    Standing,
};

const JSON_VERSION: u32 = 1;

/// A round robin or a gauntlet. Every pairing plays the same openings, one pairing after another.
///
/// ```
/// use std::ops::ControlFlow;
///
/// use kibitzer_arena::{Book, Conditions, Control, Player, RandomMover, Tournament};
///
/// let player = |seed| Player::new(RandomMover::new(seed)).with_name(format!("Seed {seed}"));
/// let players = [1, 2, 3].map(|seed| (player(seed), Control::nodes(1)));
/// let tournament = Tournament::new(players.into(), None, Book::random(8, 0), 5, Conditions::default())?;
/// let table = tournament.run(None, |_match, _pair, _standing| ControlFlow::Continue(()))?;
/// assert_eq!(table.ratings().unwrap().len(), 3);
/// println!("{table}");
/// # Ok::<(), kibitzer_arena::MatchError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Tournament {
    names: Vec<String>,
    pairings: Vec<([usize; 2], Match)>,
}

/// The results of a tournament. `Display` writes the ratings beside a cross table, best first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CrossTable {
    names: Vec<String>,
    results: Vec<([usize; 2], Standing)>,
}

impl Tournament {
    /// So many pairs for each pairing. In a `gauntlet`, that many players from the first meet all the others.
    ///
    /// # Errors
    ///
    /// If there is no pairing, two players share a name, or a [`Match`] of two of them is refused.
    pub fn new(
        players: Vec<(Player, Control)>,
        gauntlet: Option<usize>,
        book: Book,
        pairs: u64,
        conditions: Conditions,
    ) -> Result<Self, MatchError> {
        let names = Vec::from_iter(players.iter().map(|(player, _)| player.name().to_owned()));
        refuse_same_names(&names)?;
        // In this order, a player who is added leaves the earlier pairings their numbers.
        let sides =
            (0..players.len()).flat_map(|second| (0..second).map(move |first| [first, second]));
        let sides = sides.filter(|&[first, second]| {
            gauntlet.is_none_or(|seeds| first < seeds && second >= seeds)
        });
        let pairing = |(number, sides): (usize, [usize; 2])| {
            let stage =
                Stage::new(book.clone(), sides.map(|side| players[side].1)).with_max_pairs(pairs);
            let mut contest = Match::new(sides.map(|side| players[side].0.clone()), [stage])?;
            contest.part = Some(("Pairing", number));
            Ok((sides, contest.with_conditions(conditions.clone())?))
        };
        let pairings = sides.enumerate().map(pairing).collect::<Result<Vec<_>, MatchError>>()?;
        if pairings.is_empty() {
            Err(MatchError::TooFewPlayers)
        } else {
            Ok(Self { names, pairings })
        }
    }

    /// Plays each pairing as [`Match::run_observed`] does, and gives the results as far as it got.
    ///
    /// # Errors
    ///
    /// Those of a match.
    pub fn run(
        &self,
        mut journal: Option<&mut Journal>,
        mut observer: impl FnMut(&Match, &Pair, &Standing) -> ControlFlow<()>,
    ) -> Result<CrossTable, MatchError> {
        let (mut results, mut flow) = (Vec::new(), ControlFlow::Continue(()));
        for (sides, contest) in &self.pairings {
            let standings = contest.run_observed(journal.as_deref_mut(), |pair, standing| {
                flow = observer(contest, pair, standing);
                flow
            })?;
            results.extend(standings.into_iter().map(|standing| (*sides, standing)));
            if flow.is_break() {
                break;
            }
        }
        Ok(CrossTable { names: self.names.clone(), results })
    }
}

pub(crate) fn refuse_same_names<'a>(
    names: impl IntoIterator<Item = &'a String>,
) -> Result<(), MatchError> {
    let mut seen = HashSet::new();
    names
        .into_iter()
        .find(|name| !seen.insert(*name))
        .map_or(Ok(()), |name| Err(MatchError::SameName(name.clone())))
}

/// A tournament can be resumed with more pairs, and with more players at the end.
impl Contest for Tournament {
    fn settings(&self) -> BTreeMap<String, String> {
        let of_pairing = |(number, (_, contest)): (usize, &(_, Match))| {
            let settings = contest.settings().into_iter();
            let pairing = format!("pairing {}", number + 1);
            let names = contest.players().each_ref().map(Player::name).join(" against ");
            [(pairing.clone(), names)]
                .into_iter()
                .chain(settings.map(move |(name, value)| (format!("{pairing}: {name}"), value)))
        };
        self.pairings.iter().enumerate().flat_map(of_pairing).collect()
    }

    fn try_players(&self) -> Result<(), MatchError> {
        let mut tried = HashSet::new();
        let mut with_newcomer = self
            .pairings
            .iter()
            .filter(|([first, second], _)| tried.insert(first) | tried.insert(second));
        with_newcomer.try_for_each(|(_, contest)| contest.try_players())
    }

    fn pgn(&self, pair: &Pair) -> Option<String> {
        Contest::pgn(&self.pairings.get(pair.stage)?.1, pair)
    }
}

/// One player's games.
#[derive(Default)]
struct Totals {
    wins: u64,
    draws: u64,
    losses: u64,
    forfeits: u64,
}

impl CrossTable {
    /// Each pairing's two players, by their places in the list, with the first one's standing.
    pub fn results(&self) -> &[([usize; 2], Standing)] {
        &self.results
    }

    /// The players' ratings, in their order. `None` until games link them all.
    pub fn ratings(&self) -> Option<Vec<Rating>> {
        fit_ratings(
            self.names.len(),
            &Vec::from_iter(self.results.iter().map(|(sides, it)| (*sides, it.pairs))),
        )
    }

    /// The stored format that `kibitzer tournament --format json` writes.
    pub fn to_json(&self) -> Value {
        let players = self.ranked().into_iter().map(|(player, rating)| {
            let Totals { wins, draws, losses, forfeits } = self.totals(player, None);
            json!({
                "name": self.names[player], "elo": rating.map(|it| it.elo), "error": rating.map(|it| it.error),
                "wins": wins, "draws": draws, "losses": losses, "forfeits": forfeits,
            })
        });
        let pairings = self.results.iter().map(|(sides, Standing { pairs, total, .. })| {
            json!({
                "players": sides.map(|side| &self.names[side]), "pentanomial": pairs.counts(),
                "wins": total.wins, "draws": total.draws, "losses": total.losses,
            })
        });
        json!({ "version": JSON_VERSION, "players": Value::from_iter(players), "pairings": Value::from_iter(pairings) })
    }

    fn ranked(&self) -> Vec<(usize, Option<Rating>)> {
        let ratings = self.ratings().unwrap_or_default();
        let mut ranked = Vec::from_iter(
            (0..self.names.len()).map(|player| (player, ratings.get(player).copied())),
        );
        let elo = |rating: Option<Rating>| rating.map_or(0.0, |it| it.elo);
        ranked.sort_by(|a, b| elo(b.1).total_cmp(&elo(a.1)));
        ranked
    }

    /// Against one opponent, or all.
    fn totals(&self, player: usize, opponent: Option<usize>) -> Totals {
        let mut totals = Totals::default();
        for (sides, standing) in &self.results {
            let Some(side) = (0..2).find(|&side| sides[side] == player) else { continue };
            if opponent.is_none_or(|opponent| sides[1 - side] == opponent) {
                let decided = [standing.total.wins, standing.total.losses];
                totals.wins += decided[side];
                totals.draws += standing.total.draws;
                totals.losses += decided[1 - side];
                totals.forfeits +=
                    Fault::ALL.iter().map(|&fault| standing.forfeits(fault)[side]).sum::<u64>();
            }
        }
        totals
    }
}

impl Totals {
    fn games(&self) -> u64 {
        self.wins + self.draws + self.losses
    }

    fn points(&self) -> String {
        if self.games() == 0 {
            "-".into()
        } else {
            format!("{:.1}", self.wins as f64 + self.draws as f64 / 2.0)
        }
    }
}

impl fmt::Display for CrossTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ranked = self.ranked();
        let rows = (1..).zip(&ranked).map(|(rank, &(player, rating))| {
            let all = self.totals(player, None);
            let figures = [
                ("Player", format!("{rank} {}", self.names[player])),
                ("Elo", rating.map_or("-".into(), |it| format!("{:+}", it.elo.round() as i64))),
                ("±", rating.map_or("-".into(), |it| format!("{:.0}", it.error))),
                ("Games", all.games().to_string()),
                ("Points", all.points()),
                ("Draws", all.draws.to_string()),
                ("Forfeits", all.forfeits.to_string()),
            ];
            let against = (1..).zip(&ranked).map(|(rank, other)| {
                (format!("v {rank}"), self.totals(player, Some(other.0)).points())
            });
            Vec::from_iter(
                figures
                    .map(|(heading, text)| (heading.to_owned(), text))
                    .into_iter()
                    .chain(against),
            )
        });
        f.write_str(&table(rows, FirstColumn::Left))
    }
}
