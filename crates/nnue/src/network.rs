//! A loaded network.

use std::fmt;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use kibitzer_eval::{Curve, Scale};
use kibitzer_simd::Backend;

use crate::model::Model;
use crate::{Builder, Calibration, Layout, LoadError, Loader, NnueEvaluator, Release, Snapshot};

/// A network's two raw outputs, for the side to move.
///
/// Layered networks give sixteenths of their unit. Flat ones give centipawns, all `positional`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Output {
    /// What comes straight from the features.
    pub psqt: i32,
    /// What comes through the layers. It is exact where Stockfish's own skip term overflows.
    pub positional: i32,
}

/// A network, ready to evaluate. Clones share the weights, as can any number of threads.
#[derive(Clone)]
pub struct Network {
    pub(crate) model: Arc<Model>,
    release: Option<Release>,
}

impl Network {
    pub(crate) fn new(weights: Builder, backend: Backend, release: Option<Release>) -> Self {
        let usual = Release::usual_for(weights.layout);
        let release = usual.and(release).or(usual.filter(|_| weights.calibration.is_none()));
        Self { model: Arc::new(Model::new(weights, backend)), release }
    }

    /// Loads a Stockfish or Kibitzer network from a file. [`Loader`] has details and options.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        Loader::new().open(path)
    }

    /// Loads a Stockfish or Kibitzer network from memory.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, LoadError> {
        Loader::new().from_bytes(bytes)
    }

    /// Loads a Stockfish or Kibitzer network from a stream.
    pub fn from_reader(reader: impl Read) -> Result<Self, LoadError> {
        Loader::new().from_reader(reader)
    }

    /// The shape.
    pub fn layout(&self) -> Layout {
        self.model.weights.layout
    }

    /// The free-form text of the file's header. It need not be UTF-8.
    pub fn description(&self) -> &[u8] {
        &self.model.weights.description
    }

    /// The back end in use.
    pub fn backend(&self) -> Backend {
        self.model.backend
    }

    /// The scale that the file holds, if it holds one.
    pub fn calibration(&self) -> Option<Calibration> {
        self.model.weights.calibration
    }

    /// The Stockfish release whose conventions apply. `None` for a flat network, and where the
    /// [`calibration`](Self::calibration) does.
    pub fn release(&self) -> Option<Release> {
        self.release
    }

    /// What a [`value`](Self::value) means in centipawns and win/draw/loss.
    pub fn scale(&self) -> Scale {
        match (self.release, self.calibration()) {
            (Some(release), _) => release.scale(),
            // A curve follows the material itself, and must outlast a new calibration.
            (None, Some(own)) if self.curve().is_some() => {
                Scale::with_model(own.units_per_pawn().into(), own.model())
            }
            (None, Some(own)) => own.scale(),
            (None, None) => Scale::CENTIPAWNS,
        }
    }

    /// What turns the centipawns of a search into those that Lichess would show: the file's own
    /// curve, or else that of its release, if one has been fitted.
    pub fn curve(&self) -> Option<Curve> {
        self.model.weights.curve.or_else(|| self.release?.curve())
    }

    /// A copy of the plain weights, to inspect or to change.
    pub fn to_builder(&self) -> Builder {
        self.model.plain_weights()
    }

    /// An incremental evaluator, for one thread.
    pub fn evaluator(&self) -> NnueEvaluator {
        NnueEvaluator::new(self.clone())
    }

    /// Evaluates one position from scratch. For many, an [`evaluator`](Self::evaluator) is faster.
    pub fn output(&self, position: impl Into<Snapshot>) -> Output {
        let (model, snapshot) = (&*self.model, position.into());
        let accumulate = |&side| {
            let mut sums = vec![0; model.width];
            (model.accumulate(&snapshot, side, &mut sums), sums)
        };
        let sides: Vec<_> = model.sides.iter().map(accumulate).collect();
        let (white, black) = (&sides[0], &sides[sides.len() - 1]);
        model.output(&snapshot, [&white.1, &black.1], [&white.0, &black.0])
    }

    /// Joins the outputs into one value in the units of [`scale`](Self::scale), rounding as the
    /// network's release does.
    #[inline]
    pub fn value(&self, Output { psqt, positional }: Output) -> i32 {
        match self.release {
            None if self.calibration().is_none() => positional,
            Some(release) if release >= Release::Sf17 => psqt / 16 + positional / 16,
            _ => ((i64::from(psqt) + i64::from(positional)) / 16) as i32,
        }
    }
}

impl fmt::Debug for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Network")
            .field("layout", &self.layout())
            .field("backend", &self.backend())
            .field("release", &self.release)
            .finish_non_exhaustive()
    }
}
