//! What the page's script is given, as `types.d.ts` describes it. The script knows no rules.

use kibitzer_analysis::review::{Players, win_percent};
use kibitzer_board::{Color, Move, Piece, Position, Square};
use serde_json::{Value, json};

use crate::{
    Report, advice,
    annotate::foreign_comments,
    json::{StoredSummary, thousandths},
    report::VARIATION_PLIES,
    score_text, tags,
};

pub(super) fn game(report: &Report) -> Value {
    let (game, review) = (report.game(), report.review());
    let positions = report.positions().enumerate().map(|(ply, (position, found))| {
        let lines = found.lines().filter(|line| !line.pv.is_empty()).map(|line| {
            let score = score_text::of_line(line, found, position);
            json!({ "score": score, "steps": steps(position, &line.pv[..line.pv.len().min(VARIATION_PLIES)]) })
        });
        let comments = match ply.checked_sub(1).and_then(|index| game.main_line.notes(index)) {
            Some(notes) => &notes.comments,
            None => &game.main_line.introduction,
        };
        let score = found.score().for_white(position.turn());
        json!({
            "score": score_text::of_position(found, position),
            "win": thousandths(win_percent(score)),
            "lines": lines.collect::<Vec<_>>(),
            "comment": foreign_comments(comments).join(" "),
        })
    });
    let verdicts = review.moves().iter();
    let verdicts = verdicts
        .map(|mv| json!({ "judgement": mv.judgement.as_str(), "reason": advice::reason(mv) }));
    json!({
        "number": report.number(),
        "tags": tags::foreign(game).iter().map(|(name, value)| (name.into(), value.into())).collect::<serde_json::Map<_, _>>(),
        "result": game.result.as_str(),
        "provenance": report.provenance().map(ToString::to_string),
        "sides": Color::ALL.map(|color| StoredSummary::from(review.side(color))),
        "firstPly": game.start().game_ply(),
        "start": changes(None, game.start()),
        "steps": steps(game.start(), game.moves()),
        "verdicts": verdicts.collect::<Vec<_>>(),
        "positions": positions.collect::<Vec<_>>(),
    })
}

pub(super) fn players(players: &Players) -> Value {
    let rows = players.listed().into_iter().map(|(name, player)| {
        json!({
            "name": name,
            "games": player.games,
            "results": [player.wins, player.draws, player.losses],
            "summary": StoredSummary::from(&player.summary),
        })
    });
    json!({ "rows": rows.collect::<Vec<_>>(), "partial": players.is_partial() })
}

/// Each move as `SAN FROMTO CHANGES`, such as `Nf3 g1f3 g1.f3N`.
fn steps(start: &Position, moves: &[Move]) -> Vec<String> {
    let step = |position: &mut Position, &mv: &Move| {
        let (san, next) = (position.san(mv).ok()?, position.play(mv).ok()?);
        let text =
            format!("{san} {} {}", mv.to_uci(position.variant()), changes(Some(position), &next));
        *position = next;
        Some(text)
    };
    moves.iter().scan(*start, step).collect()
}

/// Each square that differs, with the letter of its new piece or a dot.
fn changes(before: Option<&Position>, after: &Position) -> String {
    let differs =
        |&square: &Square| before.and_then(|it| it.piece_at(square)) != after.piece_at(square);
    let change = |square| format!("{square}{}", after.piece_at(square).map_or('.', Piece::to_char));
    Square::ALL.into_iter().filter(differs).map(change).collect()
}
