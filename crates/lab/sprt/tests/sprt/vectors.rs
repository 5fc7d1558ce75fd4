//! Agreement with figures computed by fishtest.

use std::collections::HashMap;
use std::path::PathBuf;

use kibitzer_sprt::{Model, Pentanomial, Sprt};

#[test]
#[ignore = "needs the test data in KIBITZER_SHARED"]
fn fishtest_vectors_reproduce() {
    let folder =
        PathBuf::from(std::env::var_os("KIBITZER_SHARED").expect("KIBITZER_SHARED is set"));
    let text = std::fs::read_to_string(folder.join("data/sprt/vectors.tsv")).unwrap();
    let lines: Vec<&str> = text.lines().collect();
    assert_eq!(lines.len(), 47);
    for line in &lines[1..] {
        let row: HashMap<&str, &str> = lines[0].split('\t').zip(line.split('\t')).collect();
        let number = |column: &str| row[column].parse::<f64>().unwrap();
        let check = |column: &str, actual: f64| {
            assert!((actual - number(column)).abs() < 1e-5, "{column} is {actual} in {line}");
        };
        let pairs = Pentanomial::new(
            ["p0", "p1", "p2", "p3", "p4"].map(|column| row[column].parse().unwrap()),
        );
        let model = if row["model"] == "logistic" { Model::Logistic } else { Model::Normalized };
        check("llr", Sprt::new(model, number("elo0"), number("elo1")).unwrap().llr(&pairs));
        if !row["note"].starts_with("degenerate") {
            let estimate = pairs.estimate().unwrap();
            check("elo", estimate.elo);
            check("elo_err95", estimate.elo_error);
            check("los", estimate.los);
            check("nelo", estimate.nelo);
            check("nelo_err95_fishtest", estimate.nelo_error_corrected);
            check("nelo_err95_simple", estimate.nelo_error);
        }
    }
}
