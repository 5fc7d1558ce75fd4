//! The progress and the result of a match, as text or JSON.

use kibitzer_sprt::report::{llr_text, statistics_json, statistics_text};
use serde_json::{Map, Value, json};

use crate::{Conclusion, Fault, Match, Pair, Stage, Standing, Tally, Termination};

const JSON_VERSION: u32 = 1;

impl Match {
    /// The standings that this match returned, as `kibitzer match` prints them.
    pub fn summary_text(&self, standings: &[Standing]) -> String {
        let [candidate, opponent] = self.players().each_ref().map(|player| player.name());
        let mut text = format!("{candidate} against {opponent}\n");
        for (index, stage) in self.stages().iter().enumerate() {
            let [own, other] = stage.controls;
            let limits =
                if own == other { own.to_string() } else { format!("{own} against {other}") };
            text += &match self.stages().len() {
                1 => format!("Limits  {limits}\n"),
                _ => format!("\nStage {}: {limits}\n", index + 1),
            };
            text += &match standings.get(index) {
                Some(standing) => stage_text(stage, standing, [candidate, opponent]),
                None => "Result  not played\n".to_owned(),
            };
        }
        text
    }

    /// The same as an object, in the stored format that `kibitzer match --format json` writes.
    pub fn summary_json(&self, standings: &[Standing]) -> Value {
        let stages = self.stages().iter().zip(standings).map(|(stage, standing)| {
            let forfeits = |side: usize| -> Map<_, _> {
                Fault::ALL
                    .iter()
                    .map(|&fault| (fault.name().into(), standing.forfeits(fault)[side].into()))
                    .collect()
            };
            let mut object = statistics_json(&standing.pairs, stage.sprt.as_ref());
            object["result"] = result(standing).into();
            object["limits"] = json!(stage.controls.map(|control| control.to_string()));
            object["white"] = tally_json(&standing.white);
            object["black"] = tally_json(&standing.black);
            object["total"] = tally_json(&standing.total);
            object["forfeits"] = json!({ "candidate": forfeits(0), "opponent": forfeits(1) });
            object
        });
        json!({
            "version": JSON_VERSION,
            "candidate": self.players()[0].name(),
            "opponent": self.players()[1].name(),
            "result": standings.last().map(result),
            "stages": Vec::from_iter(stages),
        })
    }

    /// One line on the standing after a pair, as in `pair 40/100  Elo 8.7 ± 45.1  +21 =40 -19`.
    pub fn progress_text(&self, pair: &Pair, standing: &Standing) -> String {
        let Standing { pairs, total, .. } = standing;
        let stage = self.stage_of(pair);
        let cap = stage.and_then(|it| it.max_pairs).map(|cap| format!("/{cap}"));
        let parts = [
            (self.stages().len() > 1).then(|| format!("stage {}", pair.stage + 1)),
            Some(format!("pair {}{}", pairs.pairs(), cap.unwrap_or_default())),
            stage.and_then(|it| it.sprt).map(|test| format!("LLR {}", llr_text(pairs, &test))),
            pairs.estimate().map(|it| format!("Elo {:.1} ± {:.1}", it.elo, it.elo_error)),
            Some(format!("+{} ={} -{}", total.wins, total.draws, total.losses)),
        ];
        Vec::from_iter(parts.into_iter().flatten()).join("  ")
    }

    /// A line for each game of a pair that was forfeited, which says by whom and why.
    pub fn forfeit_messages(&self, pair: &Pair) -> Vec<String> {
        let messages = (1..).zip(&pair.games).filter_map(|(number, game)| {
            let Termination::Forfeit { detail, .. } = &game.termination else { return None };
            let name = self.players()[game.player(game.forfeited_by()?)].name();
            Some(format!("round {}.{number}: {name} forfeits: {detail}", pair.index + 1))
        });
        messages.collect()
    }
}

fn stage_text(stage: &Stage, standing: &Standing, names: [&str; 2]) -> String {
    let mut text = String::from(
        "\n           games  wins (mates)  draws  losses (mates)  final cp  deviation\n",
    );
    for (label, tally) in
        [("As White", standing.white), ("As Black", standing.black), ("In all", standing.total)]
    {
        let Tally { wins, wins_by_mate, draws, losses, losses_by_mate, .. } = tally;
        let (wins, losses) =
            (format!("{wins} ({wins_by_mate})"), format!("{losses} ({losses_by_mate})"));
        let [mean, deviation] =
            [tally.final_score_mean(), tally.final_score_deviation()].map(|value| {
                value.map_or_else(|| "-".into(), |value| (value.round() as i64).to_string())
            });
        text += &format!(
            "{label:8} {:7} {wins:>13} {draws:6} {losses:>15} {mean:>9} {deviation:>10}\n",
            tally.games()
        );
    }
    text.push('\n');
    let mut forfeits = Vec::new();
    for (side, name) in names.into_iter().enumerate() {
        let counts = Fault::ALL
            .iter()
            .map(|&fault| (standing.forfeits(fault)[side], fault.name().replace('_', " ")));
        let counts = counts.filter(|(count, _)| *count > 0);
        forfeits.extend(counts.map(|(count, fault)| format!("{name}, {fault}: {count}")));
    }
    text += &format!(
        "Faults  {}\n",
        if forfeits.is_empty() { "none".into() } else { forfeits.join("; ") }
    );
    text += &statistics_text(&standing.pairs, stage.sprt.as_ref());
    let meaning = match standing.conclusion {
        Some(Conclusion::Passed) => ": H1 is accepted",
        Some(Conclusion::Failed) => ": H0 is accepted",
        Some(Conclusion::Undecided) if stage.max_pairs == Some(standing.pairs.pairs()) => {
            " at the cap"
        }
        Some(Conclusion::Undecided) => ": the openings ran out",
        _ => "",
    };
    text + &format!("Result  {}{meaning}\n", result(standing))
}

fn result(standing: &Standing) -> String {
    standing.conclusion.map_or_else(|| "stopped".into(), |conclusion| conclusion.to_string())
}

fn tally_json(tally: &Tally) -> Value {
    json!({
        "games": tally.games(),
        "wins": tally.wins,
        "draws": tally.draws,
        "losses": tally.losses,
        "wins_by_mate": tally.wins_by_mate,
        "losses_by_mate": tally.losses_by_mate,
        "final_score_mean": tally.final_score_mean(),
        "final_score_deviation": tally.final_score_deviation(),
    })
}
