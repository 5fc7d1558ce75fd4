//! What an analysis by our engine says of itself.

use kibitzer_analysis::Settings;
use kibitzer_nnue::NetworkId;
use kibitzer_report::Provenance;

use crate::{Analyser, Engine};

impl Engine {
    /// That of an analysis by this engine, with its network and tables. `id` is as for
    /// [`Evaluation::name`](crate::Evaluation::name).
    ///
    /// ```
    /// let provenance = kibitzer::Engine::new().provenance(Default::default(), None);
    /// assert!(provenance.network.starts_with("nn-"));
    /// ```
    pub fn provenance(&self, settings: Settings, id: Option<NetworkId>) -> Provenance {
        let tables = Analyser::tablebase(self).map(|tables| tables.name()).unwrap_or_default();
        let provenance = Provenance::new(&self.name(), settings).with_tables(&tables);
        provenance.with_network(&self.evaluation().name(id))
    }
}
