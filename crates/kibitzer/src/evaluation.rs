//! The choice between a network and the classical evaluation.

use std::sync::LazyLock;

use kibitzer_board::{Color, Outcome, Position};
use kibitzer_eval::{Classical, Curve, Evaluator, Scale};
use kibitzer_nnue::{Network, NnueEvaluator};

/// What an [`Engine`](crate::Engine) judges positions with.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Evaluation {
    /// The hand-written [`Classical`] evaluation.
    Classical,
    /// An NNUE network.
    Network(Network),
}

impl Evaluation {
    /// An evaluator for one thread.
    pub fn evaluator(&self) -> impl Evaluator + Clone + Send + Sync + use<> {
        Either::new(self)
    }

    /// What results name it by: `classical`, or the network's id and layout, which a file may
    /// leave open. `id` saves working that out, where the [`Loader`](crate::nnue::Loader) gave it.
    #[cfg(feature = "id")]
    pub fn name(&self, id: Option<kibitzer_nnue::NetworkId>) -> String {
        match self {
            Self::Classical => "classical".into(),
            Self::Network(network) => {
                format!("{} ({})", id.unwrap_or_else(|| network.id()), network.layout())
            }
        }
    }

    /// The game's result at a checkmate or a stalemate, where a static value means nothing.
    pub fn result(position: &Position) -> Option<Outcome> {
        (position.count_moves() == 0).then(|| match (position.is_check(), position.turn()) {
            (false, _) => Outcome::Draw,
            (true, Color::White) => Outcome::BlackWins,
            (true, Color::Black) => Outcome::WhiteWins,
        })
    }

    /// What an engine reports its scores through. See [`Network::curve`].
    pub fn curve(&self) -> Option<Curve> {
        self.network()?.curve()
    }

    /// The network, if there is one.
    pub fn network(&self) -> Option<&Network> {
        match self {
            Self::Classical => None,
            Self::Network(network) => Some(network),
        }
    }
}

/// The network of `kibitzer-net`. It is unpacked on first use, and then shared.
impl Default for Evaluation {
    fn default() -> Self {
        static NETWORK: LazyLock<Network> = LazyLock::new(|| {
            Network::from_bytes(kibitzer_net::BYTES).expect("the default network is sound")
        });
        Self::Network(NETWORK.clone())
    }
}

impl From<Network> for Evaluation {
    fn from(network: Network) -> Self {
        Self::Network(network)
    }
}

/// One type for both evaluators, so that the search is compiled once and calls them directly.
#[derive(Clone, Debug)]
pub(crate) struct Either(Option<NnueEvaluator>);

impl Either {
    pub(crate) fn new(evaluation: &Evaluation) -> Self {
        Self(evaluation.network().map(Network::evaluator))
    }
}

impl Evaluator for Either {
    #[inline(always)]
    fn evaluate(&mut self, position: &Position) -> i32 {
        match &mut self.0 {
            Some(network) => network.evaluate(position),
            None => Classical.evaluate(position),
        }
    }

    fn scale(&self) -> Scale {
        self.0.as_ref().map_or(Classical.scale(), Evaluator::scale)
    }

    fn reset(&mut self, root: &Position) {
        if let Some(network) = &mut self.0 {
            network.reset(root);
        }
    }

    #[inline(always)]
    fn push(&mut self, position: &Position) {
        if let Some(network) = &mut self.0 {
            network.push(position);
        }
    }

    #[inline(always)]
    fn pop(&mut self) {
        if let Some(network) = &mut self.0 {
            network.pop();
        }
    }
}
