//! What the page's script is given, as `types.d.ts` describes it. The script knows no rules.

use kibitzer_analysis::{
    PositionAnalysis,
    book::Opening,
    review::{Players, player_key, win_percent},
};
use kibitzer_board::{Color, Move, Nag, Piece, Position, Square, Variant, Variation};
use serde_json::{Map, Value, json};

use crate::{
    ExerciseReport, Report, advice,
    json::{StoredSummary, thousandths},
    report::VARIATION_PLIES,
    score_text,
};

/// What the index needs, so that a game's own block is read only when it is opened.
pub(super) fn row(report: &Report) -> Value {
    let game = report.game();
    let mut tags: Map<_, _> =
        game.completed_tags().iter().map(|(name, value)| (name.into(), value.into())).collect();
    if let Some(opening) = Opening::of_game(game) {
        tags.entry("Opening").or_insert(opening.name().into());
    }
    let wins = report
        .positions()
        .map(|(position, found)| win_percent(found.score().for_white(position.turn())));
    json!({
        "number": report.number(),
        "tags": tags,
        "players": (["White", "Black"].map(|side| game.tags.get(side).map(|it| player_key(it.trim())))),
        "result": game.result.as_str(),
        "sides": Color::ALL.map(|color| StoredSummary::from(report.review().side(color))),
        "wins": Value::from_iter(wins.map(|win| win.round() as u8)),
    })
}

pub(super) fn game(report: &Report) -> Value {
    let game = report.game();
    let positions = report.positions().enumerate().map(|(ply, (position, found))| {
        let comments = match ply.checked_sub(1).and_then(|index| game.main_line.notes(index)) {
            Some(notes) => &notes.comments,
            None => &game.main_line.introduction,
        };
        json!({
            "score": score_text::of_position(found, position),
            "lines": lines(position, found),
            "comment": comments.join(" "),
        })
    });
    let verdicts = report.review().moves().iter().enumerate().map(|(index, mv)| {
        let nags = &game.main_line.notes(index).expect("each move has notes").nags;
        let variations = game.main_line.alternatives(index);
        let mut verdict = Map::from_iter([
            ("judgement".into(), mv.judgement.as_str().into()),
            ("reason".into(), advice::reason(mv).into()),
            (
                "loss".into(),
                mv.judgement.is_error().then(|| thousandths(mv.win_percent_loss())).into(),
            ),
            ("why".into(), mv.explanation.as_ref().map(|it| &*it.text).into()),
            ("remarks".into(), mv.remarks.iter().map(|it| it.as_str()).collect()),
            ("glyphs".into(), (!nags.is_empty()).then(|| glyphs(nags)).into()),
            ("variations".into(), variations.iter().map(variation).collect()),
        ]);
        verdict.retain(|_, value: &mut Value| !value.is_null() && *value != json!([]));
        verdict
    });
    json!({
        "provenance": report.provenance().map(ToString::to_string),
        "isChess960": game.start().variant() == Variant::Chess960,
        "ending": game.history().ending().map(|it| it.to_string()),
        "start": start(game.start()),
        "steps": steps(game.start(), game.moves()),
        "verdicts": Value::from_iter(verdicts),
        "positions": Value::from_iter(positions),
    })
}

pub(super) fn exercise(it: &ExerciseReport<'_>) -> Value {
    let positions = &it.line.positions()[..it.line.moves().len()];
    let choices = positions.iter().step_by(2).map(choices);
    json!({
        "game": it.report.number(),
        "ply": it.exercise.ply,
        "start": start(it.line.start()),
        "played": steps(it.line.start(), &[it.played()]).pop(),
        "solution": steps(it.line.start(), it.line.moves()),
        "choices": Value::from_iter(choices),
    })
}

pub(super) fn off_the_game(position: &Position, found: Option<&PositionAnalysis>) -> Value {
    json!({
        "choices": choices(position),
        "score": found.map(|found| score_text::of_position(found, position)),
        "lines": found.map_or(json!([]), |found| lines(position, found)),
    })
}

fn lines(position: &Position, found: &PositionAnalysis) -> Value {
    let lines = found.lines().filter(|line| !line.pv.is_empty()).map(|line| {
        let score = score_text::of_line(line, found, position);
        json!({ "score": score, "steps": steps(position, &line.pv[..line.pv.len().min(VARIATION_PLIES)]) })
    });
    lines.collect()
}

fn choices(position: &Position) -> Value {
    position.legal_moves().iter().flat_map(|&mv| steps(position, &[mv])).collect()
}

fn start(position: &Position) -> Value {
    json!({ "ply": position.game_ply(), "pieces": changes(None, position), "isCheck": position.is_check() })
}

fn variation(line: &Variation) -> Value {
    let notes = line.iter().enumerate().map(|(index, (_, _, notes))| {
        let introduction = if index == 0 { &line.introduction[..] } else { &[] };
        json!({
            "glyphs": glyphs(&notes.nags),
            "comment": ([introduction, &notes.comments].concat().join(" ")),
            "variations": Value::from_iter(line.alternatives(index).iter().map(variation)),
        })
    });
    json!({ "steps": steps(line.history().start(), line.history().moves()), "notes": Value::from_iter(notes) })
}

/// As in print, where there is a sign for it.
fn glyphs(nags: &[Nag]) -> String {
    let sign = |nag: &Nag| match (nag.suffix(), nag.0) {
        (Some(suffix), _) => suffix.into(),
        (_, 7) => " □".into(),
        (_, 10) => " =".into(),
        (_, code @ 13..=19) => {
            format!(" {}", ["∞", "⩲", "⩱", "±", "∓", "+−", "−+"][usize::from(code - 13)])
        }
        (_, code) => format!(" ${code}"),
    };
    nags.iter().map(sign).collect()
}

pub(super) fn players(players: &Players) -> Value {
    let rows = players.listed().into_iter().map(|(name, player)| {
        json!({
            "name": name,
            "key": player_key(name),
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
