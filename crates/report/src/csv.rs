//! Moves, searches and exercises as CSV.

use kibitzer_analysis::{
    book::Opening,
    insights::date_of,
    review::{Phase, win_percent},
};
use kibitzer_board::{Color, Move, Outcome, Position, Setup};
use kibitzer_chart::{csv_line, text_cell};

use crate::{
    ExerciseReport, PositionReport, Report,
    json::{store_moves, thousandths},
};

/// Columns that are added at the end do not change it.
const CSV_VERSION: u32 = 2;

impl Report {
    /// The line above [`to_csv`](Self::to_csv)'s. It starts with a byte-order mark, without which
    /// Excel garbles names.
    pub const CSV_HEADINGS: &str = "\u{feff}game,date,eco,opening,player,opponent,colour,points,ply,number,san,uci,\
        phase,clock,judgement,accuracy,loss,win_before,win_after,cp_before,cp_after,mate_before,mate_after,\
        best,remarks,kind,why,fen,version,table_before,table_after\n";

    /// A row for each move. Scores and points are the mover's, and no name can become a formula.
    pub fn to_csv(&self) -> String {
        let (game, opening) = (self.game(), Opening::of_game(self.game()));
        let clocks = Vec::from_iter(game.clocks());
        let names =
            ["White", "Black"].map(|tag| text_cell(game.tags.get(tag).unwrap_or_default().trim()));
        let moves =
            game.main_line.iter().zip(self.review().moves()).zip(Phase::of_game(game.history()));
        let rows = moves.enumerate().map(|(index, (((position, mv, _), review), phase))| {
            let (side, best) = (review.mover, self.analysis().positions[index].best_move());
            // A spreadsheet would take `1-0` for a date.
            let points =
                game.result.winner().map_or(0.5, |winner| f64::from(u8::from(winner == side)));
            let san = |mv| position.san(mv).ok().map(|san| text_cell(&san.to_string()));
            let explanation = review.explanation.as_ref();
            csv_line([
                self.number().to_string(),
                cell(date_of(game)),
                cell(opening.map(Opening::eco)),
                cell(opening.map(Opening::name)),
                names[side.index()].clone(),
                names[(!side).index()].clone(),
                if side == Color::White { "white" } else { "black" }.into(),
                cell((game.result != Outcome::Unknown).then_some(points)),
                (index + 1).to_string(),
                position.fullmove_number().to_string(),
                cell(san(mv)),
                mv.to_uci(position.variant()).to_string(),
                phase.to_string(),
                cell(clocks[index].map(|time| time.as_secs_f64())),
                review.judgement.to_string(),
                cell(review.accuracy().map(thousandths)),
                cell(review.centipawn_loss()),
                thousandths(win_percent(review.before)).to_string(),
                thousandths(win_percent(review.after)).to_string(),
                cell(review.before.centipawns()),
                cell(review.after.centipawns()),
                cell(review.before.signed_mate()),
                cell(review.after.signed_mate()),
                cell(best.and_then(san)),
                Vec::from_iter(review.remarks.iter().map(|it| it.as_str())).join("; "),
                cell(review.kind()),
                cell(explanation.map(|it| text_cell(&it.text))),
                position.to_string(),
                CSV_VERSION.to_string(),
                cell(review.before.table_result()),
                cell(review.after.table_result()),
            ])
        });
        rows.collect()
    }
}

impl PositionReport {
    /// The line above those of [`to_csv`](Self::to_csv), with a byte-order mark for Excel.
    pub const CSV_HEADINGS: &str = "\u{feff}position,id,fen,rank,cp,mate,best,san,pv,depth,nodes,solved,version,table,static,win,draw,loss\n";

    /// A row for each line, with its score for the side to move.
    pub fn to_csv(&self) -> String {
        let (position, found) = (self.position(), self.analysis());
        let rows = found.lines().zip(1_u32..).map(|(line, rank)| {
            let pv = store_moves(&line.pv, position.variant());
            csv_line([
                self.report.number().to_string(),
                cell(self.id().as_deref().map(text_cell)),
                position.to_string(),
                rank.to_string(),
                cell(line.score.centipawns()),
                cell(line.score.signed_mate()),
                cell(pv.first()),
                cell(line.pv.first().and_then(|&mv| position.san(mv).ok())),
                pv.join(" "),
                cell(found.depth),
                self.report.analysis().nodes.to_string(),
                cell(self.is_solved()),
                CSV_VERSION.to_string(),
                cell(line.score.table_result()),
                cell(self.static_score.and_then(|it| it.centipawns())),
                line.wdl.win.to_string(),
                line.wdl.draw.to_string(),
                line.wdl.loss.to_string(),
            ])
        });
        rows.collect()
    }
}

impl ExerciseReport<'_> {
    /// The line above those of [`to_csv`](Self::to_csv).
    pub const CSV_HEADINGS: &'static str =
        "PuzzleId,FEN,Moves,Rating,RatingDeviation,Popularity,NbPlays,Themes,GameUrl,OpeningTags\n";

    /// A row in the columns of Lichess's puzzles, in which the opponent moves first. An exercise from a
    /// game's start begins with a null move. What only solvers can tell is left empty.
    pub fn to_csv(&self) -> String {
        let (game, ply, start) = (self.report.game(), self.exercise.ply, self.line.start());
        let (before, last): (Setup, _) = match ply.checked_sub(1) {
            Some(last) => ((&game.history().positions()[last]).into(), game.moves()[last]),
            None => (Setup { turn: !start.turn(), en_passant: None, ..start.into() }, Move::NULL),
        };
        let fen =
            Position::try_from(before).map_or_else(|_| before.to_string(), |it| it.to_string());
        let moves = store_moves(&[&[last], self.line.moves()].concat(), start.variant()).join(" ");
        let url = game.tags.get("Site").filter(|site| site.starts_with("http")).unwrap_or_default();
        let opening =
            Opening::last_named(&game.history().positions()[..=ply]).map(|(_, it)| it.family());
        let opening = opening.unwrap_or_default().replace(' ', "_").replace(['\'', ',', '.'], "");
        let id = format!("g{}p{ply}", self.report.number());
        csv_line([&id, &fen, &moves, "", "", "", "", &self.themes(), &text_cell(url), &opening])
    }
}

fn cell(value: Option<impl ToString>) -> String {
    value.map(|it| it.to_string()).unwrap_or_default()
}
