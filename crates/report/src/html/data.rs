//! What the page's script is given, as `types.d.ts` describes it. The script knows no rules.

use std::collections::HashMap;

use kibitzer_analysis::{
    PositionAnalysis,
    book::Opening,
    review::{Judgement, MoveReview, Players, player_key, win_percent},
};
use kibitzer_board::{Color, Move, Nag, Piece, Position, Square, Variant, Variation};
use serde_json::{Map, Value, json};

use crate::{
    ExerciseReport, Hole, Report, ReviewedNode, advice,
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
    let wins = report.positions().map(|(position, found)| white_win(position, found));
    json!({
        "number": report.number(),
        "tags": tags,
        "players": (["White", "Black"].map(|side| game.tags.get(side).map(|it| player_key(it.trim())))),
        "result": game.result.as_str(),
        "sides": Color::ALL.map(|color| StoredSummary::from(report.review().side(color))),
        "wins": Value::from_iter(wins),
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
            "lines": Value::from_iter(lines(position, found)),
            "comment": comments.join(" "),
        })
    });
    let mut findings = Vec::new();
    report.walk(|ReviewedNode { node, before, after, review, .. }| {
        if !node.path.is_empty() {
            findings.push(finding(
                (node.before(), before),
                (node.history.position(), after),
                review,
            ));
        }
    });
    let findings = &mut findings.into_iter();
    let verdicts = report.review().moves().iter().enumerate().map(|(index, mv)| {
        let nags = &game.main_line.notes(index).expect("each move has notes").nags;
        let variations = game.main_line.alternatives(index);
        let mut verdict = verdict(mv);
        verdict["glyphs"] = (!nags.is_empty()).then(|| glyphs(nags)).into();
        verdict["variations"] = variations.iter().map(|it| variation(it, findings)).collect();
        without_blanks(verdict)
    });
    json!({
        "provenance": report.provenance().map(ToString::to_string),
        "isChess960": game.start().variant() == Variant::Chess960,
        "ending": game.history().ending().map(|it| it.to_string()),
        "start": start(game.start()),
        "steps": steps(game.start(), game.moves()),
        "verdicts": Value::from_iter(verdicts),
        "positions": Value::from_iter(positions),
        "holes": report.variations.is_some().then(|| holes(report)),
    })
}

fn verdict(mv: &MoveReview) -> Value {
    json!({
        "judgement": mv.judgement.as_str(),
        "reason": advice::reason(mv),
        "loss": mv.judgement.is_error().then(|| thousandths(mv.win_percent_loss())),
        "why": mv.explanation.as_ref().map(|it| &*it.text),
        "remarks": Value::from_iter(mv.remarks.iter().map(|it| it.as_str())),
    })
}

/// The verdict on a move outside the main line, with what the engine has found before and after it.
pub(super) fn finding(
    before: (&Position, &PositionAnalysis),
    (position, found): (&Position, &PositionAnalysis),
    review: &MoveReview,
) -> Value {
    let mut finding = without_blanks(verdict(review));
    finding["score"] = score_text::of_position(found, position).into();
    finding["win"] = white_win(position, found).into();
    finding["lines"] = lines(position, found).collect();
    if review.judgement != Judgement::Excellent {
        finding["better"] = lines(before.0, before.1).next().into();
    }
    finding
}

fn holes(report: &Report) -> Value {
    // A hole that transposes leads to the first place at which it is an error.
    let mut paths = HashMap::new();
    report.walk(|ReviewedNode { node, review, .. }| {
        if review.judgement.is_error() {
            paths.entry((node.before().key(), node.mv)).or_insert_with(|| node.path.to_vec());
        }
    });
    let holes = report.holes().into_iter().map(
        |Hole { line, ply, position, mv, better, review, .. }| {
            json!({
                "line": line,
                "better": better,
                "judgement": review.judgement.as_str(),
                "loss": thousandths(review.win_percent_loss()),
                "path": paths[&(position.key(), mv)],
                "plies": ply,
            })
        },
    );
    holes.collect()
}

fn white_win(position: &Position, found: &PositionAnalysis) -> u8 {
    win_percent(found.score().for_white(position.turn())).round() as u8
}

/// Most moves have little to be said of them, and a page may hold very many.
fn without_blanks(mut object: Value) -> Value {
    if let Some(fields) = object.as_object_mut() {
        fields.retain(|_, value| !value.is_null() && *value != json!([]));
    }
    object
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
        "lines": Value::from_iter(found.into_iter().flat_map(|found| lines(position, found))),
    })
}

fn lines(position: &Position, found: &PositionAnalysis) -> impl Iterator<Item = Value> {
    found.lines().filter(|line| !line.pv.is_empty()).map(|line| {
        let score = score_text::of_line(line, found, position);
        json!({ "score": score, "steps": steps(position, &line.pv[..line.pv.len().min(VARIATION_PLIES)]) })
    })
}

fn choices(position: &Position) -> Value {
    position.legal_moves().iter().flat_map(|&mv| steps(position, &[mv])).collect()
}

fn start(position: &Position) -> Value {
    json!({ "ply": position.game_ply(), "pieces": changes(None, position), "isCheck": position.is_check() })
}

/// Takes a finding for each of its moves, if there are any, in the order of PGN.
fn variation(line: &Variation, findings: &mut dyn Iterator<Item = Value>) -> Value {
    let notes = line.iter().enumerate().map(|(index, (_, _, notes))| {
        let introduction = if index == 0 { &line.introduction[..] } else { &[] };
        let finding = findings.next();
        let variations = line.alternatives(index).iter().map(|it| variation(it, findings));
        without_blanks(json!({
            "glyphs": glyphs(&notes.nags),
            "comment": ([introduction, &notes.comments].concat().join(" ")),
            "finding": finding,
            "variations": Value::from_iter(variations),
        }))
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
