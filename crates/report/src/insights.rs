//! Each player's insights, as tables and as JSON.

use std::{cmp::Reverse, fmt};

use kibitzer_analysis::{
    insights::{CLOCK_BANDS, Figures, Insights, PlayerInsights, Share},
    review::Players,
};
use serde_json::{Value, json};

use crate::{
    json::{thousandths, to_line},
    text::printable,
};

const VERSION: u32 = 1;

/// The ways to divide a player's moves, each with the parts that have any.
fn divisions(player: &PlayerInsights) -> [(&'static str, Vec<(&str, Figures)>); 5] {
    let mut openings = Vec::from_iter(player.by_opening.iter().map(|(&name, &it)| (name, it)));
    openings.sort_by_key(|(_, figures)| Reverse(figures.moves));
    let divisions: [(_, Vec<_>); 5] = [
        ("phase", player.by_phase.iter().map(|(phase, &it)| (phase.as_str(), it)).collect()),
        ("colour", ["white", "black"].into_iter().zip(player.by_color).collect()),
        ("opening", openings),
        ("clock", CLOCK_BANDS.into_iter().map(|band| band.1).zip(player.by_clock).collect()),
        ("date", player.by_date.periods().collect()),
    ];
    divisions.map(|(name, parts)| (name, parts.into_iter().filter(|it| it.1.moves > 0).collect()))
}

/// The most frequent first.
fn kinds(player: &PlayerInsights) -> Vec<(&str, u64)> {
    let mut kinds =
        Vec::from_iter(player.kinds.iter().map(|(kind, &count)| (kind.as_str(), count)));
    kinds.sort_by_key(|&(_, count)| Reverse(count));
    kinds
}

/// Some tables for each player.
pub fn insights_text(insights: &Insights) -> impl fmt::Display {
    fmt::from_fn(move |f| {
        insights
            .listed()
            .into_iter()
            .try_for_each(|(name, player)| write_player(f, name, player))?;
        if insights.is_partial() {
            writeln!(f, "Only the first {} players to appear are listed.", Players::LIMIT)?;
        }
        Ok(())
    })
}

fn write_player(f: &mut fmt::Formatter<'_>, name: &str, player: &PlayerInsights) -> fmt::Result {
    writeln!(f, "{}. Games: {}\n", printable(name), player.games)?;
    let mut rows = vec![("all".to_owned(), player.all)];
    for (division, parts) in divisions(player) {
        rows.extend(parts.into_iter().map(|(part, it)| (format!("{division}: {part}"), it)));
    }
    let width = rows.iter().map(|(label, _)| label.chars().count()).max().unwrap_or(0);
    writeln!(f, "{:width$}    Moves  Mean accuracy     ?!      ?     ??  Errors in 100", "")?;
    for (label, figures) in rows {
        let Figures { moves, inaccuracies, mistakes, blunders, .. } = figures;
        let accuracy = figures.accuracy().map_or("-".into(), |it| format!("{it:.1}%"));
        let errors = 100.0 * (inaccuracies + mistakes + blunders) as f64 / moves.max(1) as f64;
        write!(f, "{label:width$} {moves:8} {accuracy:>14} ")?;
        writeln!(f, "{inaccuracies:6} {mistakes:6} {blunders:6} {errors:14.1}")?;
    }
    writeln!(f)?;
    let (Share { games: won, of: winning, .. }, Share { games: saved, of: lost, .. }) =
        (player.converted, player.saved);
    writeln!(
        f,
        "Winning positions converted: {won} of {winning}. Lost ones saved: {saved} of {lost}."
    )?;
    if !player.kinds.is_empty() {
        let kinds = kinds(player).into_iter().map(|(kind, count)| format!("{kind} {count}"));
        writeln!(f, "Kinds of error: {}.\nCostliest moves:", Vec::from_iter(kinds).join(", "))?;
    }
    for it in &player.costliest {
        let row = format!("  Game {}, {}, {:.1} points. {}", it.game, it.text, it.loss, it.why);
        writeln!(f, "{}", row.trim_end())?;
    }
    let recurring = player.recurring.listed();
    if !recurring.is_empty() {
        writeln!(f, "Errors that recur:")?;
    }
    for it in recurring {
        writeln!(
            f,
            "  In {} games, first in game {}: {}. Better is {}.",
            it.games, it.first_game, it.line, it.better
        )?;
    }
    writeln!(f)
}

/// A line of JSON for each player.
pub fn insights_json(insights: &Insights) -> String {
    insights
        .listed()
        .into_iter()
        .map(|(name, player)| to_line(&to_value(name, player)) + "\n")
        .collect()
}

pub(crate) fn to_value(name: &str, player: &PlayerInsights) -> Value {
    let part = |(name, it): (&str, Figures)| {
        json!({
            "name": name,
            "moves": it.moves,
            "accuracy": it.accuracy().map(thousandths),
            "inaccuracy": it.inaccuracies,
            "mistake": it.mistakes,
            "blunder": it.blunders,
        })
    };
    let share = |it: Share| json!({ "games": it.games, "of": it.of });
    let costliest = player.costliest.iter().map(|it| {
        json!({ "game": it.game, "ply": it.ply, "move": it.text, "loss": thousandths(it.loss), "why": it.why })
    });
    let recurring = player.recurring.listed().into_iter().map(|it| {
        json!({ "line": it.line, "better": it.better, "games": it.games, "first_game": it.first_game, "last_game": it.last_game })
    });
    let mut value = json!({
        "version": VERSION,
        "player": name,
        "games": player.games,
        "all": part(("all", player.all)),
        "converted": share(player.converted),
        "saved": share(player.saved),
        "kinds": Value::from_iter(kinds(player).into_iter().map(|(name, count)| json!({ "name": name, "count": count }))),
        "costliest": Value::from_iter(costliest),
        "recurring": Value::from_iter(recurring),
    });
    for (division, parts) in divisions(player) {
        value[division] = parts.into_iter().map(part).collect();
    }
    value
}
