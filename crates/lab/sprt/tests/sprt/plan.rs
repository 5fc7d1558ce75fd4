//! The planner against a published calculation of the cost of [0, 5] and [0, 4] tests.

use kibitzer_sprt::plan::{Plan, PlanError, Simulation, Stage, Totals};
use kibitzer_sprt::{Model, Sprt};

use crate::assert_near;

fn uncapped(elo0: f64, elo1: f64) -> Plan {
    Plan::new([Stage::new(Sprt::normalized(elo0, elo1).unwrap())]).unwrap()
}

fn two_stages(elo1: f64, caps: [u64; 2]) -> Plan {
    let sprt = Sprt::normalized(0.0, elo1).unwrap();
    let stage = |cap, rate| Stage { sprt, max_pairs: Some(cap), games_per_hour: Some(rate) };
    Plan::new([stage(caps[0], 7778.0), stage(caps[1], 1495.0)]).unwrap()
}

/// The cells of the published table under `heading`: a true nElo, and figures for each test.
fn published_table(heading: &str) -> Vec<(f64, [Vec<f64>; 2])> {
    let folder = std::path::PathBuf::from(
        std::env::var_os("KIBITZER_SHARED").expect("KIBITZER_SHARED is set"),
    );
    let text = std::fs::read_to_string(folder.join("sources/sprt-cost.txt")).unwrap();
    let number =
        |text: &str| text.trim().replace('−', "-").replace(',', "").parse::<f64>().unwrap();
    let rows = text
        .lines()
        .skip_while(|line| *line != heading)
        .skip(3)
        .take_while(|line| line.ends_with('|'));
    let table: Vec<_> = rows
        .map(|row| {
            let cells: Vec<&str> = row.split('|').collect();
            (number(cells[0]), [1, 2].map(|cell| cells[cell].split(", ").map(number).collect()))
        })
        .collect();
    assert_eq!(table.len(), 8);
    table
}

#[test]
#[ignore = "needs the source text in KIBITZER_SHARED"]
fn the_uncapped_table_reproduces_to_the_game() {
    for (nelo, cells) in published_table("Without caps: the number of games") {
        for (elo1, cell) in [5.0, 4.0].into_iter().zip(cells) {
            let forecast = uncapped(0.0, elo1).forecast(nelo).unwrap();
            assert_near(forecast.pass, cell[0], 0.0005);
            assert_eq!(forecast.games.round(), cell[1]);
        }
    }
}

#[test]
#[ignore = "needs the source text in KIBITZER_SHARED"]
fn the_capped_table_reproduces_within_simulation_error() {
    // Three standard errors of our 10,000 runs and their 40,000, plus their rounding.
    let tolerance =
        |p: f64| 3.0 * (p * (1.0 - p) * (1.0 / 10_000.0 + 1.0 / 40_000.0)).sqrt() + 0.0005;
    for (nelo, cells) in published_table("With today's caps: both stages") {
        for (elo1, cell) in [5.0, 4.0].into_iter().zip(cells) {
            let forecast = two_stages(elo1, [48_000, 24_000]).forecast(nelo).unwrap();
            assert_near(forecast.pass, cell[0], tolerance(cell[0]));
            assert_near(forecast.hours.unwrap(), cell[1], 0.03 * cell[1] + 0.05);
            assert_near(forecast.stages[1].capped, cell[2], tolerance(cell[2]));
        }
    }
}

#[test]
fn a_larger_cap_adopts_more_per_hour() {
    let per_100_hours =
        |caps| 100.0 * two_stages(5.0, caps).forecast(3.0).unwrap().gain_per_hour().unwrap();
    assert_near(per_100_hours([48_000, 24_000]), 4.67, 0.2);
    assert_near(per_100_hours([48_000, 48_000]), 5.28, 0.2);
}

#[test]
fn walds_formulas_keep_the_error_rates() {
    let sprt = Sprt::normalized(-1.75, 0.25).unwrap().with_error_rates(0.02, 0.1).unwrap();
    let plan = Plan::new([Stage::new(sprt)]).unwrap();
    assert_near(plan.forecast(-1.75).unwrap().pass, 0.02, 1e-12);
    assert_near(plan.forecast(0.25).unwrap().pass, 0.9, 1e-12);
    let games = |nelo| plan.forecast(nelo).unwrap().games;
    for offset in [1e-12, 1e-8, 1e-7, 1e-6] {
        assert_near(games(-0.75 + offset), games(-0.75), 1.0);
    }
    assert_eq!(plan.forecast(1000.0).unwrap().pass, 1.0);
    assert_eq!(plan.forecast(-1000.0).unwrap().pass, 0.0);
}

#[test]
fn a_cap_out_of_reach_agrees_with_wald() {
    let stage =
        Stage { max_pairs: Some(u64::MAX), ..Stage::new(Sprt::normalized(-3.0, 1.0).unwrap()) };
    let simulated = Plan::new([stage]).unwrap().forecast(0.0).unwrap();
    let exact = uncapped(-3.0, 1.0).forecast(0.0).unwrap();
    assert_near(simulated.pass, exact.pass, 0.015);
    assert_near(simulated.games / exact.games, 1.0, 0.03);
    assert_eq!(simulated.capped, 0.0);
}

#[test]
fn the_seed_decides_the_simulation() {
    let forecast = |seed| {
        let simulation = Simulation { runs: 100.try_into().unwrap(), seed };
        two_stages(5.0, [9000, 9000]).with_simulation(simulation).forecast(3.0).unwrap()
    };
    assert_eq!(forecast(1), forecast(1));
    assert_ne!(forecast(1), forecast(2));
}

#[test]
fn a_mix_adds_up_candidates_with_a_strength_per_stage() {
    let stage =
        Stage { games_per_hour: Some(1000.0), ..Stage::new(Sprt::normalized(0.0, 5.0).unwrap()) };
    let plan = Plan::new([stage, stage]).unwrap();
    let forecasts = [plan.forecast_by_stage(&[0.0, 5.0]).unwrap(), plan.forecast(5.0).unwrap()];
    let totals: Totals = forecasts.iter().collect();
    assert_near(totals.adopted, 0.05 * 0.95 + 0.95 * 0.95, 1e-9);
    assert_near(totals.gain, 5.0 * totals.adopted, 1e-9);
    assert_near(totals.hours.unwrap(), 25.591 * (1.05 + 1.95), 0.002);
}

#[test]
fn senseless_plans_are_refused() {
    let stage = Stage::new(Sprt::normalized(0.0, 5.0).unwrap());
    let logistic = Stage::new(Sprt::new(Model::Logistic, 0.0, 5.0).unwrap());
    assert_eq!(Plan::new([]), Err(PlanError::NoStages));
    assert_eq!(Plan::new([stage, logistic]), Err(PlanError::Logistic(2)));
    assert_eq!(Plan::new([Stage { max_pairs: Some(0), ..stage }]), Err(PlanError::Cap(1)));
    assert_eq!(
        Plan::new([Stage { games_per_hour: Some(0.0), ..stage }]),
        Err(PlanError::Throughput(1))
    );
    let plan = uncapped(0.0, 5.0);
    assert!(matches!(plan.forecast(f64::NAN), Err(PlanError::Strength(_))));
    assert_eq!(
        plan.forecast_by_stage(&[1.0, 2.0]),
        Err(PlanError::StrengthCount { given: 2, stages: 1 })
    );
}
