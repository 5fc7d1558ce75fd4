//! One self-contained page for any number of games: a board, an evaluation graph and an index.
//!
//! The page is written in pieces, so no game need be kept: [`start`], then each [`game`], then
//! [`end`]. Any [`exercise`]s and the [`insights`] go before the end. A page that lacks its end
//! still shows the games that it has.
//!
//! ```
//! use kibitzer_analysis::review::Players;
//! use kibitzer_report::{Report, html};
//!
//! fn page(reports: &[Report]) -> String {
//!     let (mut page, mut players) = (html::start(), Players::default());
//!     for report in reports {
//!         page += &html::game(report);
//!         players.add(report.game(), report.review());
//!     }
//!     page + &html::end(&players)
//! }
//! assert!(page(&[]).starts_with("<!doctype html>"));
//! ```

mod data;

use kibitzer_analysis::{
    PositionAnalysis,
    insights::Insights,
    review::{MoveReview, Players},
};
use kibitzer_board::{History, Position};
use serde::Serialize;

use crate::{ExerciseReport, Report, json::to_line};

/// They become one inline script, so their top-level names must differ.
const MODULES: [&str; 20] = [
    include_str!("dom.js"),
    include_str!("words.js"),
    include_str!("data.js"),
    include_str!("address.js"),
    include_str!("filter.js"),
    include_str!("steps.js"),
    include_str!("board.js"),
    include_str!("picker.js"),
    include_str!("graph.js"),
    include_str!("lines.js"),
    include_str!("panels.js"),
    include_str!("moves.js"),
    include_str!("game.js"),
    include_str!("table.js"),
    include_str!("index.js"),
    include_str!("player.js"),
    include_str!("solved.js"),
    include_str!("exercise.js"),
    include_str!("router.js"),
    include_str!("main.js"),
];

const STYLES: [&str; 6] = [
    include_str!("page.css"),
    include_str!("board.css"),
    include_str!("game.css"),
    include_str!("phone.css"),
    include_str!("index.css"),
    include_str!("player.css"),
];

/// The start of the page, with its artwork, style and script.
pub fn start() -> String {
    let script = MODULES.map(without_imports).concat();
    include_str!("page.html")
        .replace("<!-- style -->", &format!("<style>\n{}</style>", STYLES.concat()))
        .replace("<!-- pieces -->", include_str!("pieces.svg"))
        .replace("<!-- script -->", &format!("<script type=\"module\">\n{script}</script>"))
}

/// What follows a module's last import.
fn without_imports(module: &str) -> &str {
    module.rsplit_once(".js\";").map_or(module, |(_, rest)| rest)
}

/// One game, to follow [`start`] or another game.
pub fn game(report: &Report) -> String {
    block("game", &data::game(report)) + &block("row", &data::row(report))
}

/// One exercise, which the reader can try on the board. Its game should be in the page too.
pub fn exercise(exercise: &ExerciseReport<'_>) -> String {
    block("exercise", &data::exercise(exercise))
}

/// A view of each player, with charts.
pub fn insights(insights: &Insights) -> String {
    let listed = insights.listed().into_iter();
    listed
        .map(|(name, player)| block("insights", &crate::insights::to_value(name, player)))
        .collect()
}

/// The end of the page, with each player's totals.
pub fn end(players: &Players) -> String {
    block("players", &data::players(players)) + "</body>\n</html>\n"
}

/// For a site that lets the reader play on: a position's legal moves, and what a search has
/// `found` there, as JSON in the forms that the page's scripts use.
pub fn position(position: &Position, found: Option<&PositionAnalysis>) -> String {
    to_line(&data::off_the_game(position, found))
}

/// For such a site too: the verdict on the last move of a `game`, given the analyses of the positions
/// `before` and `after` it; `None` if it has no move.
pub fn last_move(
    game: &History,
    before: &PositionAnalysis,
    after: &PositionAnalysis,
) -> Option<String> {
    let ply = game.moves().len().checked_sub(1)?;
    let review = MoveReview::of(game, ply, before, after);
    Some(to_line(&data::finding(
        (&game.positions()[ply], before),
        (game.position(), after),
        &review,
    )))
}

/// Without a `<`, no text can end the block. The script only ever shows it as text.
fn block(kind: &str, data: &impl Serialize) -> String {
    let json = to_line(data).replace('<', "\\u003c");
    format!("<script type=\"application/json\" data-kind=\"{kind}\">{json}</script>\n")
}
