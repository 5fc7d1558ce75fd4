//! A conversation with the running program.

use std::{
    fs::File,
    io::{BufRead, BufReader, Write},
    path::Path,
    process::{Child, Command, Stdio},
    sync::mpsc::{Receiver, channel},
    thread,
    time::Duration,
};

use kibitzer::{
    Score,
    nnue::Builder,
    uci::{Info, Reply},
};

use crate::support::PROGRAM;

/// Only there so that a hang fails.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Session {
    child: Child,
    lines: Receiver<String>,
}

/// All that one `go` gave.
#[derive(Debug)]
pub struct Answer {
    pub infos: Vec<Info>,
    pub best: String,
    pub ponder: Option<String>,
}

impl Session {
    pub fn start() -> Self {
        Self::of(&mut Command::new(PROGRAM))
    }

    pub fn of(command: &mut Command) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (output, (sender, lines)) = (BufReader::new(child.stdout.take().unwrap()), channel());
        thread::spawn(move || output.lines().try_for_each(|line| sender.send(line.unwrap())));
        Self { child, lines }
    }

    pub fn send(&mut self, commands: &str) -> &mut Self {
        let input = self.child.stdin.as_mut().unwrap();
        input.write_all(format!("{commands}\n").as_bytes()).unwrap();
        self
    }

    /// The lines up to and with the first that starts with `prefix`.
    pub fn until(&mut self, prefix: &str) -> Vec<String> {
        let mut lines = Vec::<String>::new();
        while !lines.last().is_some_and(|line| line.starts_with(prefix)) {
            let line = self.lines.recv_timeout(PATIENCE);
            lines.push(line.unwrap_or_else(|error| panic!("{error} before {prefix:?}: {lines:?}")));
        }
        lines
    }

    pub fn line(&mut self, prefix: &str) -> String {
        self.until(prefix).pop().unwrap()
    }

    /// What the commands print, up to a `readyok`.
    pub fn ask(&mut self, commands: &str) -> String {
        let mut lines = self.send(commands).send("isready").until("readyok");
        lines.pop();
        lines.join("\n")
    }

    pub fn search(&mut self, commands: &str) -> Answer {
        let mut infos = Vec::new();
        for line in self.send(commands).until("bestmove") {
            let reply: Reply = line.parse().unwrap();
            // Also shows that each number is an integer, and each move in lower case.
            assert_eq!(reply.to_string(), line);
            match reply {
                Reply::Info(info) => infos.push(*info),
                Reply::BestMove { best, ponder } => {
                    let best = best.map_or("(none)".into(), |mv| mv.to_string());
                    return Answer { infos, best, ponder: ponder.map(|mv| mv.to_string()) };
                }
                other => panic!("{other} in a search"),
            }
        }
        unreachable!()
    }

    /// Checks that the running search keeps its `bestmove` back, though it has had time to end.
    pub fn assert_waiting(&mut self) {
        thread::sleep(Duration::from_millis(100));
        let output = self.ask("");
        assert!(!output.contains("bestmove"), "{output}");
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Answer {
    pub fn last(&self) -> &Info {
        self.infos.last().expect("an info line before bestmove")
    }

    pub fn score(&self) -> Score {
        self.last().score.expect("a score in the last info line")
    }

    pub fn nodes(&self) -> u64 {
        self.last().nodes.expect("nodes in the last info line")
    }
}

/// Writes a tiny network whose values differ from position to position.
pub fn write_network(path: &Path) {
    let mut builder = Builder::new("HM-4".parse().unwrap());
    for (buckets, index) in builder.piece_psqt_mut().iter_mut().zip(0..) {
        buckets.fill(index % 97 * 16);
    }
    builder.build().export().write(File::create(path).unwrap()).unwrap();
}
