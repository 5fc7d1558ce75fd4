//! A network in words.

use crate::{Network, NetworkId};

impl Network {
    /// A table for people: its layout, its file, its scale and what an evaluation costs. `id` is
    /// that of the file that it was loaded from.
    pub fn summary(&self, id: NetworkId) -> String {
        let (layout, cost) = (self.layout(), self.layout().cost());
        let features = [
            (layout.piece_features(), "piece"),
            (layout.threat_features(), "threat"),
            (layout.pair_features(), "pawn-pair"),
        ];
        let features = features.iter().filter(|(count, _)| *count > 0);
        let features: Vec<_> = features.map(|(count, kind)| format!("{count} {kind}")).collect();
        let layers: Vec<_> =
            layout.layers().iter().map(|(from, to)| format!("{from}->{to}")).collect();
        let scale = match (self.release(), self.calibration()) {
            (Some(release), _) => format!("Stockfish {release}"),
            (None, Some(calibration)) => calibration.to_string(),
            (None, None) => "centipawns".into(),
        };
        let [dense, sparse, incremental, further] =
            [cost.dense, cost.sparse, cost.incremental, cost.per_feature].map(grouped);
        let active = layout.most_active_features();
        let rows = [
            ("layout", layout.to_string()),
            // Quoted and escaped: these bytes come from the file, and go to a terminal.
            ("description", format!("{:?}", String::from_utf8_lossy(self.description()))),
            ("name", id.file_name()),
            ("sha256", id.sha256()),
            ("file size", format!("{} bytes", grouped(id.size()))),
            ("parameters", grouped(layout.parameters())),
            ("features", features.join(", ")),
            ("accumulators", format!("{} x {}", layout.perspectives(), layout.width())),
            ("layers", format!("{} x ({})", layout.stacks(), layers.join(", "))),
            ("scale", scale),
            ("curve", self.curve().map_or("none".into(), |curve| curve.to_string())),
            ("back end", self.backend().to_string()),
            ("dense", format!("{dense} operations")),
            ("sparse", format!("{sparse} operations, with {active} active features")),
            (
                "incremental",
                format!(
                    "{incremental} operations, with 4 changed features ({further} for each further one)"
                ),
            ),
        ];
        rows.iter().map(|(label, value)| format!("{label:13} {value}\n")).collect()
    }
}

fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}
