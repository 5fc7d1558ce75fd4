mod fetch;
mod names;
mod players;
mod server;

use std::fs;

use kibitzer::nnue::{Builder, Network};

use crate::support::{outside, run};

fn write_network(folder: &tempfile::TempDir, layout: &str) -> String {
    let mut builder = Builder::new(layout.parse().unwrap());
    builder.set_description("two\nlines \x1b[2J");
    builder.bias_mut().fill(100);
    let path = folder.path().join("my net.bin");
    builder.build().export().write(fs::File::create(&path).unwrap()).unwrap();
    path.to_str().unwrap().to_owned()
}

#[test]
fn info_counts_the_operations_of_a_flat_network() {
    let folder = tempfile::tempdir().unwrap();
    let path = write_network(&folder, "flat773-2048");
    let ran = run(&["net", "info", &path, "--layout", "flat773-2048", "--simd", "scalar"], "");
    for row in [
        "dense         3,168,255 ",
        "sparse        77,823 ",
        "incremental   12,287 ",
        "back end      scalar",
    ] {
        assert!(ran.stdout.contains(row), "{}{}", ran.stdout, ran.stderr);
    }

    let ran = run(&["net", "info", &path], "");
    assert_eq!(ran.status, 1);
    assert!(ran.stderr.contains(&format!("{path}: at byte 0: not a Stockfish or KZ network")));
}

#[test]
fn info_escapes_the_description() {
    let folder = tempfile::tempdir().unwrap();
    let ran = run(&["net", "info", &write_network(&folder, "HM-4")], "");
    assert!(ran.stdout.contains(r#"description   "two\nlines \u{1b}[2J""#), "{}", ran.stdout);
}

#[test]
fn export_copies_or_rewrites_in_place() {
    let folder = tempfile::tempdir().unwrap();
    let path = write_network(&folder, "HM-4");
    let (original, copy) = (fs::read(&path).unwrap(), format!("{path}.copy"));
    assert_eq!(run(&["net", "export", &path, &copy], "").status, 0);
    assert!(fs::read(&copy).unwrap() == original);

    for taken in [&path, &copy] {
        let ran = run(&["net", "export", &path, taken, "--description", "mine"], "");
        assert_eq!((ran.status, ran.stderr.contains("--overwrite")), (1, true));
        assert!(fs::read(taken).unwrap() == original);
    }

    let flags = ["--description", "mine", "--compression", "raw", "--overwrite"];
    assert_eq!(run(&[&["net", "export", &path, &path], &flags[..]].concat(), "").status, 0);
    assert_eq!(Network::open(&path).unwrap().description(), b"mine");
    assert!(fs::read(&path).unwrap().len() > 2 * original.len());
}

#[test]
fn a_failed_export_leaves_the_output_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = write_network(&folder, "bullet-4");
    let original = fs::read(&path).unwrap();
    let ran = run(
        &[
            "net",
            "export",
            &path,
            &path,
            "--layout",
            "bullet-4",
            "--description",
            "x",
            "--overwrite",
        ],
        "",
    );
    assert_eq!((ran.status, ran.stderr.contains("no description")), (1, true));
    assert!(fs::read(&path).unwrap() == original);
}

#[test]
#[ignore = "needs KIBITZER_NETS"]
fn info_gives_a_real_network_its_own_name() {
    let path = outside("KIBITZER_NETS").join("nn-37f18f62d772.nnue");
    let ran = run(&["net", "info", path.to_str().unwrap()], "");
    for row in ["layout        HM-128\n", "name          nn-37f18f62d772.nnue\n", "3,519,630 bytes"]
    {
        assert!(ran.stdout.contains(row), "{}", ran.stdout);
    }
}

#[test]
fn squeezing_moves_only_the_weights_that_nearly_fit_a_byte() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("net.nnue");
    let mut weights = kibitzer::nnue::Builder::new("HM-32".parse().unwrap());
    weights.piece_weights_mut()[..5].copy_from_slice(&[5, 66, 67, -67, -68]);
    weights.build().export().save(&path).unwrap();
    let name = path.to_str().unwrap();
    assert_eq!(
        crate::support::run(&["net", "export", name, name, "--squeeze", "3", "--overwrite"], "")
            .status,
        0
    );
    let mut squeezed = kibitzer::Network::open(&path).unwrap().to_builder();
    assert_eq!(squeezed.piece_weights_mut()[..5], [5, 63, 67, -64, -68]);
}

#[test]
fn calibrating_does_not_replace_the_data() {
    let folder = tempfile::tempdir().unwrap();
    let (network, data) = (write_network(&folder, "HM-4"), folder.path().join("data"));
    assert_eq!(run(&["data", "--games", "1", "-o", data.to_str().unwrap()], "").status, 0);
    let records = data.join("training.bin");
    let ran =
        run(&["net", "calibrate", &network, records.to_str().unwrap(), data.to_str().unwrap()], "");
    assert_eq!((ran.status, ran.stderr.contains("the same file as the input")), (1, true));
    let ran = run(&["net", "calibrate", &network, &network, data.to_str().unwrap()], "");
    assert_eq!((ran.status, ran.stderr.contains("--overwrite")), (1, true));
}
