//! Results and forecasts as `kibitzer sprt` prints them.
//!
//! ```
//! use kibitzer_sprt::{Sprt, report};
//!
//! let text = report::verdict_text(&"90 950 2400 1100 150".parse()?, &Sprt::normalized(0.0, 5.0)?);
//! assert!(text.contains("Elo     10.00 ± 3.98") && text.ends_with("passed: H1 is accepted\n"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(feature = "json")]
mod json;
#[cfg(feature = "svg")]
mod svg;
#[cfg(feature = "table")]
mod table;

#[cfg(feature = "json")]
pub use json::{forecasts_json, statistics_json, totals_json, verdict_json};
#[cfg(feature = "svg")]
pub use svg::forecasts_svg;
#[cfg(feature = "table")]
pub use table::{forecasts_table, totals_table};

use crate::{Pentanomial, Sprt, Verdict};

/// The ratio and where it stops the test, as in `1.24 (-2.94, 2.94)`.
pub fn llr_text(pairs: &Pentanomial, test: &Sprt) -> String {
    format!("{:.2} ({:.2}, {:.2})", test.llr(pairs), test.lower_llr(), test.upper_llr())
}

/// A line each for the pairs, the score, Elo, nElo, LOS and, if there is a test, its ratio.
pub fn statistics_text(pairs: &Pentanomial, test: Option<&Sprt>) -> String {
    let ratio = pairs.pairs_ratio().map(|ratio| format!(", {ratio:.2} won per pair lost"));
    let mut text = format!("Pairs   {} {pairs}{}\n", pairs.pairs(), ratio.unwrap_or_default());
    if let Some(estimate) = pairs.estimate() {
        text += &format!("Score   {:.2}%\n", 100.0 * estimate.score);
        text += &format!("Elo     {:.2} ± {:.2}\n", estimate.elo, estimate.elo_error);
        text += &format!("nElo    {:.2} ± {:.2}\n", estimate.nelo, estimate.nelo_error);
        text += &format!("LOS     {:.2}%\n", 100.0 * estimate.los);
    }
    if let Some(test) = test {
        let bounds = format!("[{}, {}] {}", test.elo0(), test.elo1(), test.model());
        text += &format!("LLR     {} for {bounds}\n", llr_text(pairs, test));
    }
    text
}

/// The [statistics](statistics_text), and a line that says whether the test is over.
pub fn verdict_text(pairs: &Pentanomial, test: &Sprt) -> String {
    let (verdict, meaning) = verdict_words(pairs, test);
    format!("{}Result  {verdict}: {meaning}\n", statistics_text(pairs, Some(test)))
}

fn verdict_words(pairs: &Pentanomial, test: &Sprt) -> (&'static str, &'static str) {
    match test.verdict(pairs) {
        Some(Verdict::Pass) => ("passed", "H1 is accepted"),
        Some(Verdict::Fail) => ("failed", "H0 is accepted"),
        None => ("undecided", "go on"),
    }
}

/// The bounds, as in `[0, 2] then [0.5, 2.5]`, or once if all stages share them.
#[cfg(any(feature = "svg", feature = "table"))]
fn label(plan: &crate::plan::Plan) -> String {
    let bounds =
        |stage: &crate::plan::Stage| format!("[{}, {}]", stage.sprt.elo0(), stage.sprt.elo1());
    let all: Vec<String> = plan.stages().iter().map(bounds).collect();
    if all.iter().all(|bounds| *bounds == all[0]) { all[0].clone() } else { all.join(" then ") }
}
