#!/usr/bin/env bash
# Builds the engine in the two other ways that `speed` compares with a plain release build:
#   target/native/release/kibitzer    with target-cpu=native
#   target/outside/release/outside    as a new crate that depends on ours, with cargo's defaults
set -euo pipefail
cd "$(dirname "$0")/.."
root=$PWD

RUSTFLAGS='-C target-cpu=native' cargo build --release --target-dir target/native

outside=$(mktemp -d)
trap 'rm -rf "$outside"' EXIT
cd "$outside"
cargo init -q --name outside --vcs none
cargo add -q kibitzer --path "$root/crates/kibitzer" --features uci
cat >src/main.rs <<'RUST'
use kibitzer::uci::{FrontEnd, serve};
use std::io::{Result, stdin, stdout};

fn main() -> Result<()> {
    serve(&mut FrontEnd::default(), stdin(), stdout()).map(drop)
}
RUST
cargo build --release --target-dir "$root/target/outside"
