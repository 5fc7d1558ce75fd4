//! The tags that an annotated game gains.

use kibitzer_analysis::review::{Judgement, Summary};
use kibitzer_board::{Color, Game, Tags};
use sha2::{Digest, Sha256};

use crate::{Provenance, Report};

/// The name of each of our tags is this and one of [`NAMES`].
pub(crate) const PREFIX: &str = "Kibitzer";
const NAMES: [&str; 10] = [
    "Format", "Program", "Engine", "Network", "Options", "Tables", "Settings", "Source", "White",
    "Black",
];

/// The version of the tags and comments in an annotated game.
pub(crate) const FORMAT: &str = "2";

pub(crate) fn is_ours(name: &str) -> bool {
    name.strip_prefix(PREFIX).is_some_and(|rest| NAMES.contains(&rest))
}

/// Format 1 stated its version only with a provenance.
pub(crate) fn is_of_first_format(tags: &Tags) -> bool {
    let tag = |name| tags.get(&format!("{PREFIX}{name}"));
    let has_summary = |name| tag(name).is_some_and(|text| text.contains("acpl="));
    tag("Format").map_or(has_summary("White") || has_summary("Black"), |version| version == "1")
}

/// All the tags that do not depend on the analysis.
pub(crate) fn opening(game: &Game, provenance: Option<&Provenance>) -> Tags {
    let mut tags = game.export_tags();
    if tags.get("Annotator").is_none() {
        tags.set("Annotator", "Kibitzer");
    }
    tags.set(format!("{PREFIX}Format"), FORMAT);
    if let Some(provenance) = provenance {
        provenance.add_to(&mut tags);
        // Neither annotating nor writing a game changes this.
        let moves = Game { main_line: game.main_line.clone(), ..Game::default() }.to_string();
        tags.set(format!("{PREFIX}Source"), format!("{:.16x}", Sha256::digest(moves)));
    }
    tags
}

pub(crate) fn with_summaries(report: &Report) -> Tags {
    let mut tags = opening(report.game(), report.provenance());
    for (color, name) in [(Color::White, "White"), (Color::Black, "Black")] {
        tags.extend(
            summary(report.review().side(color)).map(|text| (format!("{PREFIX}{name}"), text)),
        );
    }
    tags
}

fn summary(side: &Summary) -> Option<String> {
    let acpl = side.average_centipawn_loss()?;
    let accuracy = side.accuracy().map(|percent| format!("accuracy={} ", percent.round()));
    let counts = Judgement::ALL.map(|judgement| format!("{judgement}={}", side.count(judgement)));
    Some(format!("{}acpl={acpl} {}", accuracy.unwrap_or_default(), counts.join(" ")))
}
