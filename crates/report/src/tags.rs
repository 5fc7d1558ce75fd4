//! The tags that an annotated game gains.

use kibitzer_analysis::review::{Judgement, Summary};
use kibitzer_board::{Color, Game, Tags};
use sha2::{Digest, Sha256};

use crate::{Provenance, Report, annotate::foreign_comments};

/// The name of each of our tags is this and one of [`NAMES`].
pub(crate) const PREFIX: &str = "Kibitzer";
const NAMES: [&str; 10] = [
    "Format", "Program", "Engine", "Network", "Options", "Tables", "Settings", "Source", "White",
    "Black",
];

/// The game's own tags, without those of an earlier analysis.
pub(crate) fn foreign(game: &Game) -> Tags {
    let is_ours = |name: &str| name.strip_prefix(PREFIX).is_some_and(|rest| NAMES.contains(&rest));
    game.completed_tags().iter().filter(|(name, _)| !is_ours(name)).collect()
}

/// All the tags that do not depend on the analysis.
pub(crate) fn opening(game: &Game, provenance: Option<&Provenance>) -> Tags {
    let mut tags =
        Game { tags: foreign(game), result: game.result, ..Game::new(*game.start()) }.export_tags();
    if tags.get("Annotator").is_none() {
        tags.set("Annotator", "Kibitzer");
    }
    if let Some(provenance) = provenance {
        provenance.add_to(&mut tags);
        tags.set(format!("{PREFIX}Source"), source(game));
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

/// A digest of the main line and its comments, which neither annotating nor writing them changes.
fn source(game: &Game) -> String {
    let line = &game.main_line;
    let mut hash = Sha256::new();
    for ply in 0..=game.moves().len() {
        let (step, comments) = match ply.checked_sub(1) {
            None => (game.start().to_string(), &line.introduction),
            Some(index) => (
                game.moves()[index].to_string(),
                &line.notes(index).expect("each move has notes").comments,
            ),
        };
        let comments = foreign_comments(comments).concat().replace('｝', "}");
        hash.update(step + " ");
        hash.update(comments.replace(|c: char| c.is_whitespace() || c.is_control(), "") + "\n");
    }
    format!("{:.16x}", hash.finalize())
}
