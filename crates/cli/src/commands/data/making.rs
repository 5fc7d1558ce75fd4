//! Filling a folder, with a progress bar and a commit now and then.

use std::{
    path::Path,
    time::{Duration, Instant},
};

use anyhow::anyhow;
use indicatif::{ProgressBar, ProgressStyle};
use kibitzer::train::data::{Counts, DataError, Drought, Folder, Recipe, SampledGame, Stop};

const COMMIT_INTERVAL: Duration = Duration::from_secs(10);

/// When to stop: at the first limit that is reached.
#[derive(Clone, Copy)]
pub struct Amount {
    pub games: Option<u64>,
    pub positions: Option<u64>,
}

impl Amount {
    fn is_reached(self, counts: Counts) -> bool {
        self.games.is_some_and(|games| counts.games >= games)
            || self.positions.is_some_and(|positions| counts.training >= positions)
    }
}

type Sink<'a> = &'a mut dyn FnMut(SampledGame) -> Result<(), Stop>;

pub struct Job {
    folder: Folder,
    amount: Amount,
}

impl Job {
    pub fn open(path: &Path, recipe: Recipe, amount: Amount, resume: bool) -> anyhow::Result<Self> {
        let folder =
            if resume { Folder::resume(path, recipe) } else { Folder::create(path, recipe) };
        match folder {
            Err(error @ DataError::NotEmpty(_)) if !resume => {
                Err(anyhow!("{error}; to add to the data there, give --resume"))
            }
            folder => Ok(Self { folder: folder?, amount }),
        }
    }

    pub fn games_done(&self) -> u64 {
        self.folder.counts().games
    }

    /// Adds the games that `generate` gives, until there are enough or no more.
    pub fn run(self, generate: impl FnOnce(Sink) -> Result<(), Stop>) -> anyhow::Result<Counts> {
        let Self { mut folder, amount } = self;
        if amount.is_reached(folder.counts()) {
            return Ok(folder.counts());
        }
        let (bar, mut committed, mut drought) = (bar(amount), Instant::now(), Drought::default());
        let may_never_end = amount.games.is_none() && amount.positions.is_some();
        let ended = generate(&mut |game| {
            let before = folder.counts().training;
            folder.add(&game)?;
            if committed.elapsed() > COMMIT_INTERVAL {
                folder.commit()?;
                committed = Instant::now();
            }
            let counts = folder.counts();
            bar.set_position(if amount.positions.is_some() {
                counts.training
            } else {
                counts.games
            });
            match amount.is_reached(counts) {
                true => Err(Stop::Enough),
                false => drought.note(counts.training > before || !may_never_end),
            }
        });
        bar.finish_and_clear();
        // After a failed write, the files may not hold what the counts say.
        if !matches!(ended, Err(Stop::Failed(DataError::Io { .. }))) {
            folder.commit()?;
        }
        match ended {
            Ok(()) | Err(Stop::Enough) => Ok(folder.counts()),
            Err(error) => Err(error.into()),
        }
    }
}

fn bar(amount: Amount) -> ProgressBar {
    let template = match amount {
        Amount { positions: Some(_), .. } => {
            "{wide_bar} {human_pos}/{human_len} positions, {eta} left"
        }
        Amount { games: Some(_), .. } => "{wide_bar} {human_pos}/{human_len} games, {eta} left",
        _ => "{spinner} {human_pos} games",
    };
    let style = ProgressStyle::with_template(template).expect("the template is valid");
    ProgressBar::new(amount.positions.or(amount.games).unwrap_or(0)).with_style(style)
}
