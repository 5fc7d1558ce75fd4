use std::{fs, path::Path};

use kibitzer_eval::Evaluator;
use kibitzer_gnn::GraphEvaluator;

use crate::support::{KIWIPETE, assert_says, output, run, varied};

#[test]
fn eval_answers_each_line_on_a_line() {
    let value = GraphEvaluator::default().centipawns(&varied()[0]);
    let input = format!("\u{feff}{KIWIPETE}\r\n\r\nnonsense\r\n{KIWIPETE}");
    let ran = run(Path::new("."), &["eval"], input.as_bytes());
    assert_eq!(String::from_utf8_lossy(&ran.stdout), format!("{value}\n\nerror\n{value}\n"));
    assert_says(String::from_utf8_lossy(&ran.stderr), "line 3: \"nonsense\"");
    assert_eq!(ran.status.code(), Some(1));
}

#[test]
fn it_plays_over_uci_with_the_chosen_evaluation() {
    let go = "position startpos moves e2e4 e7e5 g1f3 d8h4\ngo nodes 1\n";
    let input = format!("uci\n{go}setoption name Evaluation value material\n{go}");
    let text = output(Path::new("."), "", &input);
    assert_eq!(text.matches("bestmove f3h4").count(), 2, "{text}");
    assert_says(text, "score cp 900");
}

#[test]
fn the_picture_shares_all_the_attention_among_the_squares() {
    let svg = output(Path::new("."), &format!("attention {KIWIPETE}"), "");
    let shares = svg.lines().filter_map(|line| line.split_once(": ")?.1.split_once("%</title>"));
    let shares: Vec<f32> = shares.map(|(share, _)| share.parse().unwrap()).collect();
    assert_eq!(shares.len(), 64);
    assert!((shares.iter().sum::<f32>() - 100.0).abs() < 2.0, "{shares:?}");
}

#[test]
fn data_and_training_give_the_same_bytes_with_any_jobs() {
    let folder = tempfile::tempdir().unwrap();
    let weights = [1, 3].map(|jobs| {
        let data =
            format!("data -o d{jobs} --positions 200 --validation 0.3 --label-nodes 20 -j {jobs}");
        output(folder.path(), &data, "");
        let train = format!(
            "train d{jobs} -o w{jobs} --sizes 8,8,4,4 --positions 600 --batch 200 -j {jobs}"
        );
        assert_says(output(folder.path(), &train, ""), "      600 ");
        fs::read(folder.path().join(format!("w{jobs}"))).unwrap()
    });
    assert!(weights[0] == weights[1]);
    assert!(output(folder.path(), "eval --weights w1", KIWIPETE).trim().parse::<i32>().is_ok());

    let again = run(folder.path(), &["train", "d1", "-o", "w1", "--resume"], b"");
    assert_says(String::from_utf8_lossy(&again.stderr), "w1 exists");

    fs::write(folder.path().join("cut"), &weights[0][..3000]).unwrap();
    let ran = run(folder.path(), &["eval", "--weights", "cut"], b"");
    assert_says(String::from_utf8_lossy(&ran.stderr), "cut: not a whole safetensors file");
    assert_eq!(ran.status.code(), Some(1));
}

#[test]
fn games_are_sampled_and_their_moves_scored() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("games.pgn"), "1. e4 e9 *\n\n1. d4 d5 2. c4 *\n").unwrap();
    let ran = run(
        folder.path(),
        &["data", "games.pgn", "-o", "d", "--rate", "1", "--validation", "0"],
        b"",
    );
    assert_eq!(String::from_utf8_lossy(&ran.stdout), "4 training and 0 validation positions\n");
    assert_says(String::from_utf8_lossy(&ran.stderr), "games.pgn: line 1");
    assert_eq!(ran.status.code(), Some(1));

    let expected = GraphEvaluator::default().score("e4", "e5").unwrap();
    assert_eq!(output(folder.path(), "score e4 e5", ""), format!("{expected:.4}\n"));
}
