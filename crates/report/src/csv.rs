//! A row for each move.

use kibitzer_analysis::{
    book::Opening,
    insights::date_of,
    review::{Phase, win_percent},
};
use kibitzer_board::{Color, Outcome};
use kibitzer_chart::{csv_line, text_cell};

use crate::{Report, json::thousandths};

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
        fn cell(value: Option<impl ToString>) -> String {
            value.map(|it| it.to_string()).unwrap_or_default()
        }
        let (game, opening) = (self.game(), Opening::of_game(self.game()));
        let names =
            ["White", "Black"].map(|tag| text_cell(game.tags.get(tag).unwrap_or_default().trim()));
        let moves =
            game.main_line.iter().zip(self.review().moves()).zip(Phase::of_game(game.history()));
        let rows = moves.enumerate().map(|(index, (((position, mv, notes), review), phase))| {
            let (side, best) = (review.mover, self.analysis().positions[index].best_move());
            // A spreadsheet would take `1-0` for a date.
            let points =
                game.result.winner().map_or(0.5, |winner| f64::from(u8::from(winner == side)));
            let san =
                |mv| position.san(mv).ok().map(|san| text_cell(&san.to_string()).into_owned());
            let explanation = review.explanation.as_ref();
            csv_line([
                self.number().to_string(),
                cell(date_of(game)),
                cell(opening.map(Opening::eco)),
                cell(opening.map(Opening::name)),
                names[side.index()].to_string(),
                names[(!side).index()].to_string(),
                if side == Color::White { "white" } else { "black" }.into(),
                cell((game.result != Outcome::Unknown).then_some(points)),
                (index + 1).to_string(),
                position.fullmove_number().to_string(),
                cell(san(mv)),
                mv.to_uci(position.variant()).to_string(),
                phase.to_string(),
                cell(notes.clock().map(|time| time.as_secs_f64())),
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
                cell(explanation.map(|it| it.kind())),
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
