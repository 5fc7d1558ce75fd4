//! `net fetch`, always `--from` a server that the test has started.

use std::{fs, thread};

use super::{
    names::{User, network},
    server::{IDENTITY, serve, serve_as_proxy, serve_with_tls},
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
    let check = |(behaviour, timeout, reason, tries): (&str, &str, &str, usize)| {
        let (user, (name, bytes)) = (User::new(), network(1));
        let file = user.write(&format!("my networks/{name}.nnue"), b"old");
        let from = format!("{}/{behaviour}", serve(bytes));
        let said = user.failure(&["net", "fetch", &name, "--from", &from, "--timeout", timeout]);
        let about =
            |line: &&str| line.contains(&format!("{from}/{name}.nnue: ")) && line.contains(reason);
        assert_eq!(said.lines().filter(about).count(), tries, "{said}");
        assert!(said.contains(&format!("offline, copy {name}.nnue into")), "{said}");
        assert_eq!(fs::read_dir(user.folder()).unwrap().count(), 1);
        assert_eq!(fs::read(&file).unwrap(), b"old");
    };
    // Side by side, as most of the time goes to the pauses between tries.
    thread::scope(|scope| {
        for case in [
            ("none", "60", "404", 1),
            ("busy", "60", "429", 4),
            ("circle", "60", "too many redirects", 1),
            ("damaged", "60", "have the SHA-256", 1),
            ("cut", "60", "did not arrive whole", 4),
            ("cut-unsized", "60", "have the SHA-256", 1),
            ("endless", "60", "over 256 MiB", 1),
            ("stall", "1", "timeout", 4),
            ("silent", "1", "timeout", 1),
        ] {
            scope.spawn(move || check(case));
        }
    });
}

#[test]
fn a_busy_server_and_a_cut_download_are_tried_again() {
    let (user, (name, bytes)) = (User::new(), network(1));
    let ran = user.run(&["net", "fetch", &name, "--from", &(serve(bytes) + "/flaky")]);
    assert_eq!((ran.status, ran.stderr.matches("trying again").count()), (0, 2), "{}", ran.stderr);
    assert!(ran.stdout.starts_with(&name));
}

#[test]
fn a_server_is_trusted_only_with_its_certificate() {
    let (user, (name, bytes)) = (User::new(), network(1));
    let fetch = ["net", "fetch", &name, "--from", &(serve_with_tls(bytes) + "/good")];
    assert!(user.failure(&fetch).contains("UnknownIssuer"));
    user.write("trusted.pem", IDENTITY.as_bytes());
    let ran = user.run_with(&[("SSL_CERT_FILE", "trusted.pem")], &fetch);
    assert!(ran.status == 0 && ran.stdout.starts_with(&name), "{}", ran.stderr);
}

#[test]
fn a_proxy_is_used_or_else_it_is_an_error() {
    let (user, (name, bytes)) = (User::new(), network(1));
    // Only the proxy has the right file.
    let (direct, proxy) = (serve(network(2).1), serve_as_proxy(bytes));
    let fetch = ["net", "fetch", &name, "--from", &format!("{direct}/good")];
    let ran = user.run_with(&[("https_proxy", &proxy.replace("socks5", "unknown"))], &fetch);
    assert!(ran.status == 1 && ran.stderr.contains("https_proxy is not"), "{}", ran.stderr);
    let ran = user.run_with(&[("all_proxy", &proxy), ("https_proxy", &direct)], &fetch);
    assert!(ran.status == 0 && ran.stdout.starts_with(&name), "{}", ran.stderr);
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
