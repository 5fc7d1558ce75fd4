//! Networks by name: their folder, `--net`, `EvalFile` and `net import`.

use std::{
    fs,
    path::PathBuf,
    process::{Command, Stdio},
};

use kibitzer::{
    networks::{Folder, Name},
    nnue::{Builder, NetworkId},
};
use tempfile::TempDir;

use crate::support::{PROGRAM, Ran, outside};

/// The name and the file of a network, which is larger for a larger `size`.
pub fn network(size: usize) -> (String, Vec<u8>) {
    let (weights, mut bytes) =
        (Builder::new(format!("HM-{}", 4 * size).parse().unwrap()), Vec::new());
    weights.build().export().write(&mut bytes).unwrap();
    (NetworkId::of_bytes(&bytes).to_string(), bytes)
}

/// Someone with a folder to work in and no networks yet.
pub struct User(TempDir);

impl User {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn folder(&self) -> PathBuf {
        self.0.path().join("my networks")
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(PROGRAM);
        command.args(arguments).current_dir(&self.0).stdin(Stdio::null());
        command.env(Folder::VARIABLE, self.folder());
        // Requests must go straight to the test's own server.
        for proxy in ["ALL_PROXY", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY"] {
            command.env_remove(proxy).env_remove(proxy.to_lowercase());
        }
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Ran {
        self.run_with(&[], arguments)
    }

    pub fn run_with(&self, variables: &[(&str, &str)], arguments: &[&str]) -> Ran {
        let output = self.command(arguments).envs(variables.iter().copied()).output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        Ran { status: output.status.code().unwrap(), stdout, stderr }
    }

    /// The standard output of a command that must succeed.
    pub fn output(&self, arguments: &[&str]) -> String {
        let ran = self.run(arguments);
        assert_eq!(ran.status, 0, "{}", ran.stderr);
        ran.stdout
    }

    /// The standard error of a command that must fail.
    pub fn failure(&self, arguments: &[&str]) -> String {
        let ran = self.run(arguments);
        assert_eq!((ran.status, &*ran.stdout), (1, ""), "{}", ran.stderr);
        ran.stderr
    }

    pub fn write(&self, name: &str, bytes: &[u8]) -> PathBuf {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, bytes).unwrap();
        path
    }

    fn layout_in_uci(&self, name: &str) -> String {
        self.run(&["uci", &format!("setoption name EvalFile value {name}"), "eval"]).stdout
    }
}

#[test]
fn a_name_leads_to_the_folder_unless_a_file_has_it() {
    let user = User::new();
    let evaluation = user.output(&["uci", "eval"]);
    let (name, bytes) = network(1);
    user.write(&format!("my networks/{name}.nnue"), &bytes);
    user.write(&format!("{name}/a folder is no file"), b"");
    for name in [&name, &name.to_uppercase(), &format!("{name}.nnue")] {
        assert!(user.output(&["uci", "--net", name, "eval"]).contains("HM-4"));
        assert!(user.layout_in_uci(name).contains("HM-4"));
    }
    assert_eq!(user.output(&["uci", "eval"]), evaluation);

    user.write("sf19", &network(2).1);
    assert!(user.output(&["uci", "--net", "sf19", "eval"]).contains("HM-8"));
    assert!(user.layout_in_uci("sf19").contains("HM-8"));
}

#[test]
fn a_file_without_the_hash_in_its_name_is_refused() {
    let (user, (name, mut bytes), sound) = (User::new(), network(1), network(2));
    *bytes.last_mut().unwrap() ^= 1;
    let path = user.write(&format!("my networks/{name}.nnue"), &bytes);
    user.write("my networks/nn-1a298aa575a0.nnue", &bytes);
    for net in [&name, "SF19", path.to_str().unwrap()] {
        assert!(user.failure(&["eval", "--net", net]).contains(".nnue is damaged"));
        let said = user.layout_in_uci(net);
        assert!(said.contains(".nnue is damaged") && said.contains("KM-256"), "{said}");
    }
    user.write(&format!("my networks/{}.nnue", sound.0), &sound.1);
    let list = user.run(&["net", "list"]);
    assert!(list.stdout.starts_with(&sound.0) && list.stdout.lines().count() == 1);
    assert_eq!((list.status, list.stderr.matches("is damaged").count()), (1, 2));

    user.write("mine.nnue", &bytes);
    assert!(user.layout_in_uci("mine.nnue").contains("HM-4"));
}

#[test]
fn a_network_that_is_not_there_gives_the_command() {
    let user = User::new();
    for command in [
        "eval --net",
        "match --net",
        "match --vs-net",
        "match --referee-net",
        "train --start",
        "net info",
    ] {
        let said = user.failure(&Vec::from_iter(command.split(' ').chain(["sf16"])));
        assert!(
            said.ends_with("my networks: run `kibitzer net fetch sf16`\n"),
            "{command}: {said}"
        );
    }
    assert!(user.layout_in_uci("sf16").contains("run `kibitzer net fetch sf16`"));
    assert!(user.run(&["eval", "--net", "sf17"]).stderr.contains("sf17-big, sf17-small"));
    assert!(user.run(&["net", "list"]).stderr.contains("run `kibitzer net fetch`"));
    assert!(!user.folder().exists());
}

#[test]
fn the_list_has_labels_first_and_no_other_files() {
    let user = User::new();
    for file in
        ["nn-1a298aa575a0.nnue", "nn-000000000000.nnue", "nn-82215d0fd0df.nnue", "sf16", "a.part"]
    {
        user.write(&format!("my networks/{file}"), b"");
    }
    let names =
        Vec::from_iter(Folder::new(user.folder()).list().unwrap().iter().map(Name::to_string));
    assert_eq!(names, ["sf12", "sf19", "nn-000000000000"]);
}

#[cfg(unix)]
#[test]
fn without_the_variable_the_folder_is_among_the_users_data() {
    let user = User::new();
    let (name, bytes) = network(1);
    let file = user.write(&format!(".local/share/kibitzer/networks/{name}.nnue"), &bytes);
    let mut command = user.command(&["net", "list"]);
    command.env(Folder::VARIABLE, "").env("HOME", user.0.path()).env_remove("XDG_DATA_HOME");
    let list = String::from_utf8(command.output().unwrap().stdout).unwrap();
    assert!(list.ends_with(&format!("{}\n", file.display())), "{list}");
}

#[cfg(unix)]
#[test]
fn importing_takes_both_networks_of_a_program_or_says_why_not() {
    let (user, [small, big]) = (User::new(), [1, 2].map(network));
    let [small_file, big_file] = [&small, &big].map(|(name, bytes)| user.write(name, bytes));
    let program = |name: &str, script: &str| {
        // Written by a child: a file that this process has open for writing could not be run.
        let text = format!("#!/bin/sh\nread -r command first second\n{script}");
        let mut shell = Command::new("sh");
        shell.args(["-c", r#"printf %s "$1" >"$0"; chmod +x "$0""#, name, &text]);
        assert!(shell.current_dir(&user.0).status().unwrap().success());
        format!("./{name}")
    };
    for (program, timeout, reason) in [
        ("./none".into(), "60", "cannot run the program"),
        (program("old", "echo Unknown command"), "60", "wrote no network"),
        (program("cut", &format!("head -c 99 {big_file:?} >$first")), "60", "is no network"),
        (program("slow", "exec sleep 60"), "1", "did not end within 1 s"),
    ] {
        let said = user.failure(&["net", "import", &program, "--timeout", timeout]);
        assert!(said.contains(&program) && said.contains(reason), "{said}");
        assert!(!user.folder().exists());
    }

    let two = program("two", &format!("cp {big_file:?} $first; cp {small_file:?} $second"));
    let imported = user.output(&["net", "import", &two]);
    assert_eq!(imported.lines().count(), 2);
    for (line, (name, bytes)) in imported.lines().zip([big, small]) {
        assert!(line.starts_with(&name), "{imported}");
        assert!(fs::read(user.folder().join(name + ".nnue")).unwrap() == bytes);
    }
}

#[test]
#[ignore = "needs KIBITZER_STOCKFISH and KIBITZER_NETS"]
fn stockfishs_imported_network_analyses_as_the_file_itself() {
    let (user, file) = (User::new(), outside("KIBITZER_NETS").join("nn-ad9b42354671.nnue"));
    let imported = user.output(&["net", "import", outside("KIBITZER_STOCKFISH").to_str().unwrap()]);
    assert!(imported.starts_with("sf15.1 "), "{imported}");
    user.write("game.pgn", b"1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7# 1-0\n");
    let [by_name, by_file] = ["sf15.1", file.to_str().unwrap()].map(|net| {
        user.output(&["analyse", "game.pgn", "--nodes", "2000", "--format", "jsonl", "--net", net])
    });
    assert_eq!(by_name, by_file);
    assert!(by_name.contains("nn-ad9b42354671"));
}

#[test]
#[ignore = "needs KIBITZER_NETS"]
fn each_label_has_the_hash_of_the_real_network() {
    let folder = Folder::new(outside("KIBITZER_NETS"));
    assert_eq!(Name::labelled().filter(|name| folder.find(name).is_ok()).count(), 9);
}
