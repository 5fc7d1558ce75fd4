//! `net fetch`, always `--from` a server that the test has started.

use std::fs;

use super::{
    names::{User, network},
    server::serve,
};

#[test]
fn a_network_is_fetched_through_redirects_and_then_known_by_name() {
    let (user, (name, bytes)) = (User::new(), network(1));
    let (url, file) = (serve(bytes.clone()), user.folder().join(format!("{name}.nnue")));
    for from in ["moved/", "good", &format!("good/{name}.nnue")] {
        let fetched = user.output(&["net", "fetch", &name, "--from", &format!("{url}/{from}")]);
        assert!(fetched.starts_with(&name) && fetched.ends_with(&format!("{}\n", file.display())));
        assert!(fs::read(&file).unwrap() == bytes);
        assert_eq!(user.output(&["net", "list"]), fetched);
        // It is there, so the server is not asked.
        assert_eq!(
            user.output(&["net", "fetch", &name, "--from", &format!("{url}/none")]),
            fetched
        );
        assert!(user.output(&["net", "info", &name]).contains(&format!("{name}.nnue")));
        // The next round has to mend it.
        fs::write(&file, &bytes[1..]).unwrap();
    }
}

#[test]
fn a_failed_download_says_why_and_changes_nothing() {
    let (user, (name, bytes)) = (User::new(), network(1));
    let (url, file) = (serve(bytes), user.folder().join(format!("{name}.nnue")));
    fs::create_dir_all(user.folder()).unwrap();
    fs::write(&file, "old").unwrap();
    for (behaviour, timeout, reason) in [
        ("none", "60", "404"),
        ("circle", "60", "too many redirects"),
        ("damaged", "60", "have the SHA-256"),
        ("cut", "60", "did not arrive whole"),
        ("cut-unsized", "60", "have the SHA-256"),
        ("endless", "60", "over 256 MiB"),
        ("stall", "1", "timeout"),
        ("silent", "1", "timeout"),
    ] {
        let from = format!("{url}/{behaviour}");
        let said = user.failure(&["net", "fetch", &name, "--from", &from, "--timeout", timeout]);
        let line = said.lines().next().unwrap();
        assert!(line.contains(&format!("{from}/{name}.nnue: ")) && line.contains(reason), "{said}");
        assert!(said.contains(&format!("offline, copy {name}.nnue into")), "{said}");
        assert_eq!(fs::read_dir(user.folder()).unwrap().count(), 1);
        assert_eq!(fs::read(&file).unwrap(), b"old");
    }
}

#[test]
fn the_next_address_is_tried_after_a_wrong_hash() {
    let (user, (name, bytes)) = (User::new(), network(1));
    let url = serve(bytes);
    let [first, second] = ["damaged", "good"].map(|it| format!("{url}/{it}"));
    let ran = user.run(&["net", "fetch", &name, "--from", &first, "--from", &second]);
    assert_eq!((ran.status, ran.stderr.lines().count()), (0, 1), "{}", ran.stderr);
    assert!(ran.stdout.starts_with(&name));
}

#[test]
fn the_default_is_sf19_and_another_file_is_not_taken_for_it() {
    let (user, from) = (User::new(), serve(network(1).1) + "/good");
    let said = user.failure(&["net", "fetch", "--from", &from]);
    assert!(said.contains("/good/nn-1a298aa575a0.nnue: it is not sf19"), "{said}");
    assert_eq!(user.output(&["net", "list"]), "");
}

#[test]
fn a_wrong_name_or_url_is_wrong_usage() {
    let (user, from) = (User::new(), serve(network(1).1));
    for name in ["sf17", "../nn-0123456789ab.nnue", "nn-0123456789a.nnue", "nn-0123456789é.nnue"] {
        let ran = user.run(&["net", "fetch", name, "--from", &from]);
        assert_eq!((ran.status, ran.stderr.contains("sf17-big")), (2, true), "{name}");
    }
    assert_eq!(user.run(&["net", "fetch", "--from", "a-folder"]).status, 2);
}

#[test]
fn a_folder_that_cannot_be_made_is_not_blamed_on_the_connection() {
    let (user, (name, bytes)) = (User::new(), network(1));
    fs::write(user.folder(), "a file").unwrap();
    let said = user.failure(&["net", "fetch", &name, "--from", &(serve(bytes) + "/good")]);
    assert!(said.contains("cannot use") && !said.contains("offline"), "{said}");
}
