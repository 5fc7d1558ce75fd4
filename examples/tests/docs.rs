//! The README, the changelog and the docs: their links lead somewhere, and their Rust is run.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

/// What the tests need of a page.
#[derive(Default)]
struct Page {
    anchors: BTreeSet<String>,
    links: Vec<String>,
    /// What follows the opening fence of each block of code.
    languages: Vec<String>,
}

impl Page {
    fn read(path: &Path) -> Self {
        let text = fs::read_to_string(path).unwrap();
        let (mut page, mut heading) = (Self::default(), String::new());
        for event in Parser::new_ext(&text, Options::ENABLE_TABLES) {
            match event {
                Event::Start(Tag::Heading { .. }) => heading.clear(),
                Event::Text(words) | Event::Code(words) => heading += &words,
                Event::End(TagEnd::Heading(_)) => _ = page.anchors.insert(anchor(&heading)),
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push(dest_url.into_string());
                }
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) => {
                    page.languages.push(language.into_string());
                }
                _ => {}
            }
        }
        page
    }
}

/// A heading's anchor, as GitHub makes it.
fn anchor(heading: &str) -> String {
    let is_dropped = |letter: char| !letter.is_alphanumeric() && !" -_".contains(letter);
    heading.to_lowercase().replace(is_dropped, "").replace(' ', "-")
}

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

/// Each page's path from the root.
fn pages() -> Vec<String> {
    let files = fs::read_dir(root().join("docs")).unwrap();
    let docs = files.map(|file| format!("docs/{}", file.unwrap().file_name().display()));
    let docs = docs.filter(|name| name.ends_with(".md"));
    docs.chain(["README.md".into(), "CHANGELOG.md".into()]).collect()
}

#[test]
fn every_relative_link_and_anchor_resolves() {
    let mut dead = Vec::new();
    for name in pages() {
        let path = root().join(&name);
        for link in Page::read(&path).links.iter().filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let has_anchor = || anchor.is_empty() || Page::read(&target).anchors.contains(anchor);
            if !(target.exists() && has_anchor()) {
                dead.push(format!("{name}: {link}"));
            }
        }
    }
    assert!(dead.is_empty(), "dead links: {dead:#?}");
}

#[test]
fn the_readme_leads_to_every_page() {
    let links = Page::read(&root().join("README.md")).links;
    for name in pages().into_iter().filter(|name| name != "README.md") {
        assert!(links.contains(&name), "the README has no link to {name}");
    }
}

#[test]
fn every_rust_snippet_is_run() {
    let included = include_str!("../snippets.rs");
    for name in pages() {
        for language in Page::read(&root().join(&name)).languages {
            assert!(!language.is_empty(), "{name}: a block of code does not name its language");
            if language.starts_with("rust") || language == "rs" {
                assert_eq!(language, "rust", "{name}: a snippet would not be run");
                assert!(included.contains(&format!("\"../{name}\"")), "snippets.rs lacks {name}");
            }
        }
    }
}
