use std::{
    fs,
    path::Path,
    process::{Command, Stdio},
    thread,
    time::Duration,
};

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
    assert_says(String::from_utf8_lossy(&again.stderr), "add --overwrite");
    let picture = run(folder.path(), &["attention", KIWIPETE, "-o", "w1"], b"");
    assert_says(String::from_utf8_lossy(&picture.stderr), "add --overwrite");
    assert!(fs::read(folder.path().join("w1")).unwrap() == weights[0]);

    fs::write(folder.path().join("cut"), &weights[0][..3000]).unwrap();
    let ran = run(folder.path(), &["eval", "--weights", "cut"], b"");
    assert_says(String::from_utf8_lossy(&ran.stderr), "cut: not a whole safetensors file");
    assert_eq!(ran.status.code(), Some(1));
}

/// Kills a command once a file is long enough. Until then, the same command is refused.
fn interrupt(folder: &Path, command: &str, file: &str, bytes: u64) {
    let words = Vec::from_iter(command.split(' '));
    let mut program = Command::new(env!("CARGO_BIN_EXE_kibitzer-gnn"));
    let mut child = program.current_dir(folder).args(&words).stdout(Stdio::null()).spawn().unwrap();
    while !folder.join(file).metadata().is_ok_and(|it| it.len() >= bytes) {
        assert_eq!(child.try_wait().unwrap(), None);
        thread::sleep(Duration::from_millis(2));
    }
    let second = run(folder, &words, b"");
    child.kill().and_then(|()| child.wait()).unwrap();
    assert_says(String::from_utf8_lossy(&second.stderr), "another run is writing it");
}

#[test]
fn killed_runs_change_no_file_and_go_on() {
    let folder = tempfile::tempdir().unwrap();
    let (at, data) = (folder.path(), "data --validation 0.3 --label-nodes 20 -j 1 --positions");
    let refusal = |command: &str| {
        let ran = run(at, &Vec::from_iter(command.split(' ')), b"");
        String::from_utf8(ran.stderr).unwrap()
    };
    interrupt(at, &format!("{data} 100M -o cut"), "cut/.unfinished/games.jsonl", 2000);
    assert_says(refusal(&format!("{data} 300 -o cut --seed 1")), "began with sampling seed");
    for name in ["cut", "whole"] {
        output(at, &format!("{data} 300 -o {name}"), "");
    }
    let read = |name: &str| fs::read(at.join(name)).unwrap();
    for name in ["training.epd", "validation.epd"] {
        assert!(read(&format!("cut/{name}")) == read(&format!("whole/{name}")));
    }
    assert_eq!(fs::read_dir(at.join("cut")).unwrap().count(), 2);

    fs::write(at.join("w.safetensors"), "earlier").unwrap();
    let train = "train cut -o w.safetensors --sizes 8,8,4,4 --overwrite -j 1 --positions";
    interrupt(at, &format!("{train} 100M"), "w.safetensors.checkpoint", 1);
    assert_says(refusal(&format!("{train} 10")), "the run began with positions");
    assert_eq!(read("w.safetensors"), b"earlier");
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
    assert_eq!(String::from_utf8_lossy(&ran.stdout), "5 training and 0 validation positions\n");
    assert_says(String::from_utf8_lossy(&ran.stderr), "games.pgn: line 1");
    assert_eq!(ran.status.code(), Some(1));

    let expected = GraphEvaluator::default().score("e4", "e5").unwrap();
    assert_eq!(output(folder.path(), "score e4 e5", ""), format!("{expected:.4}\n"));
}
