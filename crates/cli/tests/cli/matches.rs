use std::{
    fs,
    path::Path,
    process::{Command, Output, Stdio},
    thread::sleep,
    time::Duration,
};

use kibitzer::board::Game;
use serde_json::Value;
use tempfile::TempDir;

use crate::support::{PROGRAM, outside};

/// Short games between unequal players.
const QUICK: &str = "--nodes 300 --vs-nodes 60 --hash 1 --adjudicate";

/// A folder to run matches in.
pub struct Folder(pub TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap_or_default()
    }

    pub fn games(&self, name: &str) -> Vec<Game> {
        kibitzer_pgn::Reader::new(self.read(name).as_bytes()).map(Result::unwrap).collect()
    }

    pub fn program(&self, words: &str) -> Command {
        let mut command = Command::new(PROGRAM);
        command.current_dir(&self.0).args(words.split_whitespace());
        command
    }

    fn command(&self, flags: &str) -> Command {
        self.program(&format!("match {flags}"))
    }

    fn summary(&self, flags: &str) -> Value {
        summary(&mut self.command(flags))
    }

    #[track_caller]
    fn assert_refused(&self, flags: &str, status: i32, message: &str) {
        let output = self.command(flags).output().unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(status) && stderr.contains(message),
            "{flags}: {output:?}"
        );
    }
}

pub fn succeed(command: &mut Command) -> Output {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{output:?}");
    output
}

fn summary(command: &mut Command) -> Value {
    serde_json::from_slice(&succeed(command.args(["--format", "json"])).stdout).unwrap()
}

#[track_caller]
fn assert_no_forfeits(summary: &Value) {
    let sides = summary["stages"][0]["forfeits"].as_object().unwrap().values();
    assert!(
        sides.flat_map(|side| side.as_object().unwrap().values()).all(|count| count == 0),
        "{summary}"
    );
}

#[test]
fn a_test_gives_the_same_games_and_result_for_any_jobs() {
    let folder = Folder::new();
    let play = |jobs| {
        let summary = folder.summary(&format!("{QUICK} --elo1 100 --jobs {jobs} --pgn {jobs}.pgn"));
        (summary, folder.read(&format!("{jobs}.pgn")))
    };
    let alone = play(1);
    assert_eq!(alone.0["result"], "passed");
    assert_eq!(alone.0["stages"][0]["total"]["games"], folder.games("1.pgn").len());
    assert!(play(2) == alone && play(5) == alone);
}

#[test]
fn a_killed_match_resumes_without_losing_or_repeating_a_pair() {
    let folder = Folder::new();
    let whole = folder.summary(&format!("{QUICK} --pairs 30 --pgn whole.pgn"));
    for saved in [2, 8] {
        // So many pairs that the kill always comes first.
        let mut command =
            folder.command(&format!("{QUICK} --pairs 100000 --jobs 3 --pgn cut.pgn --resume"));
        let mut child = command.stderr(Stdio::null()).spawn().unwrap();
        while folder.read("cut.pgn.journal").lines().count() <= saved {
            assert_eq!(child.try_wait().unwrap(), None);
            sleep(Duration::from_millis(2));
        }
        child.kill().unwrap();
        child.wait().unwrap();
    }
    let written = folder.read("cut.pgn");
    folder.write("cut.pgn", &written[..written.len().saturating_sub(20)]);
    let before = folder.read("cut.pgn.journal");
    assert_eq!(folder.summary(&format!("{QUICK} --pairs 30 --pgn cut.pgn --resume")), whole);
    assert!(folder.read("cut.pgn") == folder.read("whole.pgn"));

    let after = folder.read("cut.pgn.journal");
    assert!(after.starts_with(&before[..before.rfind('\n').unwrap()]));
    let distinct: std::collections::HashSet<&str> = after.lines().collect();
    assert_eq!(distinct.len(), after.lines().count());
}

#[test]
fn earlier_games_are_never_lost_by_accident() {
    let folder = Folder::new();
    let flags = format!("{QUICK} --pairs 1 --pgn games.pgn");
    folder.summary(&flags);
    let games = folder.read("games.pgn");
    folder.assert_refused(&flags, 1, "games.pgn exists");
    folder.assert_refused(&format!("{flags} --resume --seed 1"), 1, "the book of stage 1 was");
    folder.assert_refused(&format!("{flags} --resume --option Hash=2"), 1, "the candidate was");
    folder.assert_refused(&format!("{flags} --resume --journal other"), 1, "no journal");
    folder.assert_refused(&format!("{flags} --resume -o ./games.pgn"), 2, "a file of their own");
    assert_eq!(folder.read("games.pgn"), games);
    folder.summary(&format!("{flags} --overwrite --seed 1"));
    assert!(folder.read("games.pgn") != games && folder.games("games.pgn").len() == 2);
}

#[test]
fn a_refused_match_leaves_every_file_as_it_was() {
    let folder = Folder::new();
    folder.summary("--nodes 1 --max-plies 2 --pairs 1 --pgn games.pgn --journal j");
    folder.write("mine.pgn", "1. e4 *\n");
    fs::create_dir(folder.0.path().join("s")).unwrap();
    let files = || {
        let count = fs::read_dir(&folder.0).unwrap().count();
        (count, ["games.pgn", "j", "mine.pgn"].map(|name| folder.read(name)))
    };
    let before = files();
    for (flags, status, message) in [
        ("--resume --journal j --pgn mine.pgn", 1, "not the journal's"),
        ("--pgn new.pgn -o s/../new.pgn", 2, "a file of their own"),
        ("--overwrite --journal j --pgn games.pgn -o nodir/x", 1, "nodir/x"),
        ("--overwrite --journal j --pgn games.pgn --hash 0", 1, "start"),
        ("--resume --journal j --pgn games.pgn -o nodir/x", 1, "nodir/x"),
        ("--resume --journal j --pgn games.pgn -o s", 1, "cannot write to s"),
    ] {
        folder.assert_refused(
            &format!("--nodes 1 --max-plies 2 --pairs 1 {flags}"),
            status,
            message,
        );
        assert_eq!(files(), before, "{flags}");
    }
}

#[cfg(unix)]
#[test]
fn a_faulty_engine_forfeits_and_the_match_goes_on() {
    let folder = Folder::new();
    folder.write("engine.sh", include_str!("faulty-engine.sh"));
    let start = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w";
    folder.write("book.epd", &format!("{start} KQkq -\n{start} - -\n"));
    for (fault, limits, kind, termination, reason) in [
        ("crash", "--nodes 1", "failure", "abandoned", "exited"),
        ("flood", "--nodes 1", "failure", "abandoned", "flood"),
        ("endless-line", "--nodes 1", "failure", "abandoned", "flood"),
        ("hang", "--nodes 1 --timeout 1", "hang", "abandoned", "timed out"),
        ("hang", "--nodes 1 --vs-tc 1 --timeout 0.1", "time", "time forfeit", "out of time"),
        ("error", "--nodes 1 --timeout 1", "failure", "abandoned", "No weights"),
        ("illegal", "--nodes 1", "illegal_move", "rules infraction", "a1h8"),
        ("nonsense", "--nodes 1", "illegal_move", "rules infraction", "illegal move"),
        ("none", "--nodes 1", "illegal_move", "rules infraction", "move"),
    ] {
        let summary = folder.summary(&format!(
            "--vs-engine sh --vs-engine-arg engine.sh --vs-engine-arg {fault} {limits} \
             --book book.epd --max-plies 2 --jobs 1 --pgn games.pgn --overwrite"
        ));
        assert_eq!(summary["stages"][0]["forfeits"]["opponent"][kind], 2, "{fault}: {summary}");
        let games = folder.games("games.pgn");
        let results: Vec<&str> = games.iter().map(|game| game.result.as_str()).collect();
        assert_eq!(results, ["1-0", "1/2-1/2", "1-0", "1/2-1/2"], "{fault}");
        assert_eq!(games[2].tags.get("Termination"), Some(termination), "{fault}");
        let comment = games[2].main_line.notes(0).unwrap().comments.last().unwrap();
        assert!(comment.contains("forfeit") && comment.contains(reason), "{fault}: {comment}");
    }
}

#[cfg(unix)]
#[test]
fn an_outside_engine_gets_hidden_options_and_its_files_are_never_outputs() {
    let folder = Folder::new();
    folder.write("engine.sh", include_str!("faulty-engine.sh"));
    folder.write("logged.sh", "tee -a log | sh engine.sh none\n");
    folder.write("weights", "1 2 3");
    let flags = "--random --vs-engine sh --vs-engine-arg logged.sh --vs-hidden-option Net=weights \
                 --nodes 1 --pairs 1";
    folder.summary(flags);
    assert!(folder.read("log").contains("setoption name Net value weights\n"));
    for name in ["logged.sh", "weights"] {
        let before = folder.read(name);
        folder.assert_refused(&format!("{flags} -o {name}"), 1, "same file as the input");
        assert_eq!(folder.read(name), before);
    }
}

#[test]
fn a_one_sided_match_is_summed_up_without_nan() {
    let flags = "--vs-random --nodes 500 --hash 1 --sprt --pairs 3 --name Ours";
    let output = succeed(&mut Folder::new().command(flags));
    let [text, progress] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
    for expected in [
        "Ours against Random mover",
        "As Black 3 3 (3) 0 0 (0) 10000 0",
        "[0, 0, 0, 0, 3]",
        "undecided at the cap",
    ] {
        assert!(words.contains(expected), "{text}");
    }
    assert!(progress.contains("LLR") && progress.contains("Elo"), "{progress}");
    assert!([text, progress].iter().all(|text| !text.contains("NaN") && !text.contains("inf")));
}

#[test]
fn a_second_stage_has_its_own_book_and_clock_and_needs_a_pass() {
    let folder = Folder::new();
    folder.write("long.epd", "4k3/8/8/8/8/8/4P3/4K2R b K - hmvc 12; fmvn 40;\r\n\r\n");
    let flags = "--nodes 200 --hash 1 --elo1 200 --then-book long.epd --then-tc 600+1 --then-depth 1 --then-pairs 1";
    let passed = folder.summary(&format!("{flags} --vs-random --pgn games.pgn"));
    assert_eq!([&passed["stages"][0]["result"], &passed["result"]], ["passed", "undecided"]);
    let last = folder.games("games.pgn").pop().unwrap();
    assert_eq!(last.tags.get("TimeControl"), Some("600+1"));
    assert_eq!(last.tags.get("FEN"), Some("4k3/8/8/8/8/8/4P3/4K2R b K - 12 40"));
    assert!(last.to_string().contains("\n\n40... "));

    let failed = folder.summary(&format!("{flags} --random"));
    assert_eq!(
        (&failed["result"], failed["stages"].as_array().unwrap().len()),
        (&"failed".into(), 1)
    );
}

#[test]
fn a_referee_judges_games_from_a_pgn_book() {
    let folder = Folder::new();
    folder.write("book", "1. e4 e5 2. Qh5 Nc6 3. Qxf7+ Kxf7 4. Bc4+ *\n");
    let flags = "--nodes 50 --book book --opening-plies 6 --max-plies 2 --referee-classical --referee-depth 2";
    let stage = &folder.summary(&format!("{flags} --pgn games.pgn"))["stages"][0];
    assert_eq!([&stage["white"]["losses"], &stage["black"]["wins"]], [1, 1]);
    assert!(stage["black"]["final_score_mean"].as_f64().unwrap() > 400.0);
    assert_eq!(folder.games("games.pgn")[0].moves().len(), 8);
    assert!(folder.read("games.pgn").contains("Black wins by the referee's score of -"));
}

#[test]
fn mistakes_are_named_before_any_game() {
    let folder = Folder::new();
    folder.write("bad.epd", "4k3/8/8/8/8/8/4P3/4K2R b K -\n8/8/8/3k4/8/8/8/R7 w - -\n");
    folder.write("bad.pgn", "1. e4 *\n\n1. f3 e5 2. g4 Qh4# 0-1\n");
    folder.write("one.epd", "4k3/8/8/8/8/8/4P3/4K2R b K -\n");
    folder.assert_refused("--pairs 1", 2, "--tc, --nodes");
    for (flags, status, message) in [
        ("--book bad.epd", 1, "bad.epd: line 2: "),
        ("--book bad.pgn", 1, "bad.pgn: game 2: the game is already over"),
        ("--vs-engine ./missing", 1, "missing"),
        ("--vs-net missing.nnue", 1, "missing.nnue"),
        ("--book one.epd --pairs 2", 2, "would repeat its games"),
        ("--book one.epd --sprt --then-elo1 3", 2, "would repeat the games"),
        ("--games 3", 2, "even"),
        ("--pairs 0", 2, "above zero"),
        ("--elo0 -1 --elo1 -2", 2, "below elo1"),
        ("--then-nodes 9", 2, "--sprt"),
        ("--option Contempt=1", 2, "Contempt"),
        ("--hidden-option Contempt=1", 2, "--engine"),
        ("--tc 1+x", 2, "time control"),
        ("--net a --engine b", 2, "cannot be used with"),
        ("--referee-classical", 2, "--max-plies"),
        ("--referee-default --referee-classical --max-plies 9", 2, "cannot be used with"),
        ("--referee-depth 3 --max-plies 9", 2, "--referee"),
        ("--book one.epd --journal ./one.epd --overwrite", 1, "same file as the input"),
        ("--resume", 2, "--pgn"),
    ] {
        folder.assert_refused(&format!("--nodes 1 {flags}"), status, message);
    }
}

#[test]
#[ignore = "needs KIBITZER_STOCKFISH and the test data in KIBITZER_SHARED"]
fn stockfish_plays_and_referees_from_published_books() {
    let (stockfish, data) =
        (outside("KIBITZER_STOCKFISH"), outside("KIBITZER_SHARED").join("data"));
    for book in ["openings/dfrc.epd", "pgn/fastchess_dfrc_book.pgn", "pgn/book_8moves.pgn"] {
        let folder = Folder::new();
        let mut command = folder.command("--classical --nodes 50 --vs-nodes 5000 --hash 1 --pairs 2 --jobs 1 --max-plies 60 --referee-depth 6 --pgn games.pgn");
        command.args(["--vs-option", "Use NNUE=false", "--referee-option", "Use NNUE=false"]);
        let paths: [(&str, &Path); 3] =
            [("--vs-engine", &stockfish), ("--referee", &stockfish), ("--book", &data.join(book))];
        for (flag, path) in paths {
            command.arg(flag).arg(path);
        }
        let summary = summary(&mut command);
        assert_no_forfeits(&summary);
        assert!(summary["stages"][0]["score"].as_f64().unwrap() < 0.5, "{summary}");
        let games = folder.games("games.pgn");
        assert_eq!(
            (games.len(), games[0].tags.get("Variant").is_some()),
            (4, book.contains("dfrc"))
        );
    }
}
