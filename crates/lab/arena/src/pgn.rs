//! Finished games with the tags and comments that PGN tools expect.

use kibitzer_board::{Color, Game, Outcome};
use kibitzer_eval::Score;

use crate::{Control, Details, Fault, GameRecord, Match, Pair, PlayedMove, Termination};

impl Match {
    /// Both [games](Self::games) of a pair as PGN.
    pub fn pgn(&self, pair: &Pair) -> String {
        self.games(pair).map(|game| game.to_string()).concat()
    }

    /// The games of one of this match's pairs. Their `Display` is PGN.
    ///
    /// Each move's comment has the mover's score and depth, and its time if it is timed, as
    /// cutechess and fastchess write them: `+0.25/12 0.104s`. The last comment says how the game
    /// ended. There is no date unless [requested](Details), so that a match without a clock gives the
    /// same bytes every time.
    pub fn games(&self, pair: &Pair) -> [Game; 2] {
        let event = format!("{} {}", self.part.map_or("Stage", |(name, _)| name), pair.stage + 1);
        [0, 1].map(|number| {
            let record = &pair.games[number];
            let name = |color| self.players()[record.player(color)].name();
            let mut game = annotated(record, self.conditions.details);
            game.tags.extend([
                ("Event", event.as_str()),
                ("Site", "?"),
                ("Date", record.date.as_deref().unwrap_or("????.??.??")),
                ("Round", &format!("{}.{}", pair.index + 1, number + 1)),
                ("White", name(Color::White)),
                ("Black", name(Color::Black)),
                ("Result", game.result.as_str()),
            ]);
            if let Some(stage) = self.stage_of(pair) {
                let [white, black] =
                    Color::ALL.map(|color| time_control_tag(stage.controls[record.player(color)]));
                if white == black {
                    game.tags.set("TimeControl", white);
                } else {
                    game.tags.extend([("WhiteTimeControl", white), ("BlackTimeControl", black)]);
                }
            }
            game.tags.set("Termination", termination_tag(&record.termination));
            game.tags.set("PlyCount", record.history.moves().len().to_string());
            game
        })
    }
}

fn annotated(record: &GameRecord, details: Details) -> Game {
    let mut game = Game::from(record.history.clone());
    game.result = Outcome::from_winner(record.winner);
    let plies = record.history.moves().len();
    let book = std::iter::repeat_n("book".to_owned(), plies - record.played.len());
    let comments = record.played.iter().enumerate().map(|(index, played)| {
        let nodes = details.nodes.then(|| format!(" n={}", played.nodes));
        let pv = record.lines.get(index).map(|line| {
            let moves =
                line.iter().map(|mv| mv.to_uci(record.history.start().variant()).to_string());
            format!(" pv=\"{}\"", Vec::from_iter(moves).join(" "))
        });
        move_comment(played) + &nodes.unwrap_or_default() + &pv.unwrap_or_default()
    });
    for (ply, comment) in book.chain(comments).enumerate() {
        if let Some(notes) = game.main_line.notes_mut(ply) {
            notes.comments.push(comment);
        }
    }

    // An engine's words must not be able to close the comment.
    let mut reason = record.reason().replace('{', "(").replace('}', ")");
    if let (Termination::Referee, Some(score)) = (&record.termination, record.final_score) {
        reason += &format!(" of {score}");
    }
    match plies.checked_sub(1).and_then(|last| game.main_line.notes_mut(last)) {
        Some(notes) => notes.comments.push(reason),
        None => game.main_line.introduction.push(reason),
    }
    game
}

fn move_comment(played: &PlayedMove) -> String {
    // That format counts mates in plies, and has table wins as UCI does.
    let score = match played.score {
        Score::Mating(moves) => format!("+M{}", (2 * u64::from(moves)).saturating_sub(1)),
        Score::Mated(moves) => format!("-M{}", 2 * u64::from(moves)),
        other => Score::Cp(other.uci_centipawns().unwrap_or(0)).to_string(),
    };
    let time = played.elapsed.map(|time| format!(" {:.3}s", time.as_secs_f64()));
    let clock = played.remaining.map(|left| {
        let (seconds, millis) = (left.as_secs(), left.subsec_millis());
        format!(
            " [%clk {}:{:02}:{:02}.{millis:03}]",
            seconds / 3600,
            seconds / 60 % 60,
            seconds % 60
        )
    });
    format!("{score}/{}{}{}", played.depth, time.unwrap_or_default(), clock.unwrap_or_default())
}

fn time_control_tag(control: Control) -> String {
    control.clock.map_or_else(|| "-".to_owned(), |clock| clock.to_string())
}

/// The words of the PGN standard.
fn termination_tag(termination: &Termination) -> &'static str {
    match termination {
        Termination::Rules(_) => "normal",
        Termination::Scores
        | Termination::Referee
        | Termination::MaxPlies
        | Termination::Tables => "adjudication",
        Termination::Forfeit { fault: Fault::Time, .. } => "time forfeit",
        Termination::Forfeit { fault: Fault::IllegalMove, .. } => "rules infraction",
        Termination::Forfeit { fault: Fault::Hang | Fault::Failure, .. } => "abandoned",
    }
}
