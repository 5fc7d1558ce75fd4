//! Checking finished work by doing some of it again.

mod claim;
mod sample;

use std::{
    cell::Cell,
    fmt,
    ops::ControlFlow,
    path::{Path, PathBuf},
};

use kibitzer_analysis::Analyst;
use kibitzer_report::Provenance;

use crate::{Error, ErrorKind, Observer, input, walk::Walk};
use claim::Claim;
use sample::Sampler;

/// Analyses some games of finished files again, and compares all that was written.
#[derive(Clone, Debug)]
pub struct Verifier {
    files: Vec<PathBuf>,
    /// How many games of each file, and the seed that chooses them.
    sample: Option<(usize, u64)>,
}

/// What a [`Verifier`] found. It is displayed as a line or two for people.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verified {
    /// The games that were analysed again.
    pub checked: u64,
    /// Those of them that came out otherwise.
    pub different: u64,
    /// The games and files that could not be checked.
    pub unreadable: u64,
    /// The seed that chose the games, unless all were taken.
    pub seed: Option<u64>,
    /// What the games were analysed with, if any was.
    pub provenance: Option<Provenance>,
}

impl Verifier {
    /// Checks every game of these files, and of those in these folders.
    ///
    /// # Errors
    ///
    /// If one cannot be opened.
    pub fn new(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self, Error> {
        Ok(Self { files: input::existing(paths, &["pgn", "jsonl"])?, sample: None })
    }

    /// Checks only so many games of each file. A worker who can foresee `seed` can cheat.
    #[must_use]
    pub fn with_sample(self, games: usize, seed: u64) -> Self {
        Self { sample: Some((games, seed)), ..self }
    }

    /// The files, in order.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// Checks the files. `observer` hears of each game that differs or cannot be read.
    ///
    /// `prepare` is told what the files state, and gives an analyst with those settings and its own
    /// provenance. It should not let a file choose a program to run or a network to load.
    ///
    /// # Errors
    ///
    /// If `prepare` or the engine fails, or the results cannot be repeated: another version or engine
    /// made them, or a limit on time.
    pub fn run<'a, E: From<Error>>(
        &self,
        mut prepare: impl FnMut(&Provenance) -> Result<(Analyst<'a>, Provenance), E>,
        observer: &dyn Observer,
    ) -> Result<Verified, E> {
        let (size, seed) = self.sample.unzip();
        let mut sampler = Sampler::new(size, seed.unwrap_or(0));
        let (mut prepared, mut checked, mut different, unreadable) = (None, 0, 0, Cell::new(0));
        let complain = |problem| {
            unreadable.update(|count| count + 1);
            observer.problem(problem);
        };
        let mut walk = Walk::new(&self.files, "games", &complain);
        while let Some(records) = walk.next_analysis() {
            walk.is_blank = false;
            let claims = sampler.draw(walk.name(), records).map(|it| it.and_then(Claim::read));
            let mut refusal = None;
            let readable = claims.filter_map(|claim| {
                match claim {
                    Ok(claim) => return Some(claim),
                    // That is no fault of the worker's, so there is no verdict.
                    Err(error) if error.kind() == ErrorKind::OtherVersion => refusal = Some(error),
                    Err(error) => complain(error),
                }
                None
            });
            let mut claims = readable.inspect(|claim| observer.found(claim.as_ref())).peekable();
            if let (None, Some(first)) = (&prepared, claims.peek()) {
                let (analyst, ours) = prepare(&first.found.provenance)?;
                check_repeatable(&first.found.provenance, &ours)?;
                prepared = Some((analyst, ours));
            }
            if let Some((analyst, _)) = &prepared {
                let (all, unequal) = compare(analyst, claims, observer)?;
                (checked, different) = (checked + all, different + unequal);
            }
            refusal.map_or(Ok(()), |error| Err(error.within("cannot verify")))?;
        }
        let provenance = prepared.map(|(_, ours)| ours);
        Ok(Verified { checked, different, unreadable: unreadable.get(), seed, provenance })
    }
}

fn check_repeatable(stated: &Provenance, ours: &Provenance) -> Result<(), Error> {
    let is_timed = stated.settings.budget.is_timed();
    let timed = || is_timed.then(|| "a limit on time, which no run repeats".into());
    let Some(difference) = stated.difference(ours).or_else(timed) else { return Ok(()) };
    let problem = format!("cannot verify: the games were analysed with {difference}");
    Err(ErrorKind::OtherRun.saying(problem))
}

/// Gives how many games there were, and how many of them differ.
fn compare(
    analyst: &Analyst<'_>,
    claims: impl Iterator<Item = Claim>,
    observer: &dyn Observer,
) -> Result<(u64, u64), Error> {
    let (mut checked, mut different) = (0, 0);
    let flow = analyst.analyse_all(claims, |claim, analysis| {
        let origin = &claim.found.origin;
        let failed = || ErrorKind::Engine.saying(origin);
        let analysis = analysis.map_err(|error| failed().because(error));
        let difference = analysis.and_then(|analysis| claim.difference(analyst, analysis));
        checked += 1;
        if let Some(what) = difference.map_or_else(ControlFlow::Break, ControlFlow::Continue)? {
            different += 1;
            observer.problem(ErrorKind::Different.saying(format_args!("{origin} differs {what}")));
        }
        ControlFlow::Continue(())
    });
    flow.break_value().map_or(Ok((checked, different)), Err)
}

impl Verified {
    /// Whether all could be read, and no game differs.
    pub fn has_passed(&self) -> bool {
        self.different == 0 && self.unreadable == 0
    }
}

impl fmt::Display for Verified {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { checked, different, .. } = self;
        let choice = self.seed.map(|seed| format!(" (--seed {seed})")).unwrap_or_default();
        let word = if self.has_passed() { "Passed." } else { "FAILED." };
        writeln!(f, "Games analysed again: {checked}{choice}. Different: {different}. {word}")?;
        self.provenance.iter().try_for_each(|provenance| writeln!(f, "{provenance}"))
    }
}
