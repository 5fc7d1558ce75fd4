//! The result of a match, as text or JSON.

use kibitzer::arena::{Conclusion, Fault, Match, Stage, Standing, Tally};
use serde_json::{Map, Value, json};

use crate::commands::sprt::{statistics_json, statistics_text};

pub fn text(contest: &Match, standings: &[Standing]) -> String {
    let [candidate, opponent] = contest.players().each_ref().map(|player| player.name());
    let mut text = format!("{candidate} against {opponent}\n");
    for (index, stage) in contest.stages().iter().enumerate() {
        let [own, other] = stage.controls;
        let limits = if own == other { own.to_string() } else { format!("{own} against {other}") };
        text += &match contest.stages().len() {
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

pub fn json(contest: &Match, standings: &[Standing]) -> Value {
    let stages = contest.stages().iter().zip(standings).map(|(stage, standing)| {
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
        "version": 1,
        "candidate": contest.players()[0].name(),
        "opponent": contest.players()[1].name(),
        "result": standings.last().map(result),
        "stages": Vec::from_iter(stages),
    })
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
