"""Checks what users of the published crates rely on: licences, features, READMEs, `no_std` and sizes.

With --each-feature it also builds each crate with no feature and with each alone, which takes minutes.
"""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
LARGEST_PACKAGE = 10_000_000
# It needs the CUDA toolkit.
UNBUILT_FEATURES = {"cuda"}


def cargo(*arguments: str | Path) -> str:
    return subprocess.check_output(["cargo", "-q", *arguments], cwd=ROOT, text=True)


def dependencies(crate: str, *flags: str) -> list[str]:
    """A line for each crate that gets built, with its licence."""
    tree = [
        "tree",
        "-p",
        crate,
        "-e",
        "normal,build",
        "--prefix",
        "none",
        "--format",
        "{p} [{l}]",
    ]
    return cargo(*tree, *flags).splitlines()


def check_dependencies(crate: str, licence: str) -> None:
    lines = dependencies(crate)
    copyleft = [line for line in lines if "GPL" in line and "MIT OR" not in line]
    if copyleft and "GPL" not in licence:
        sys.exit(f"{crate} reaches {copyleft[0]}")
    if crate != "kibitzer-gnn" and any(line.startswith("candle") for line in lines):
        sys.exit(f"{crate} reaches candle")
    heavy = [line for line in lines if line.startswith(("tempfile ", "rustix "))]
    if heavy and crate in ("kibitzer-eval", "kibitzer-net", "kibitzer-nnue"):
        sys.exit(f"{crate} reaches {heavy[0]}, which evaluation does not need")


def check_readme(crate: str, readme: Path) -> None:
    if link := re.search(r"\]\((?!https://|#)[^)]*\)", readme.read_text()):
        sys.exit(f"the README of {crate} has a link into the repository: {link[0]}")


def check_each_feature(crate: str, features: set[str]) -> None:
    for feature in ["", *sorted(features - UNBUILT_FEATURES - {"default"})]:
        cargo("check", "-p", crate, "--no-default-features", "--features", feature)


def check_board_needs_no_std(target: Path) -> None:
    """A crate with a panic handler of its own does not compile if anything brings in `std`."""
    with tempfile.TemporaryDirectory() as scratch:
        manifest = Path(scratch, "Cargo.toml")
        manifest.write_text(
            '[package]\nname = "bare"\nedition = "2024"\n[lib]\npath = "lib.rs"\n[dependencies]\n'
            f'kibitzer-board = {{ path = "{ROOT}/crates/board", features = ["serde"] }}\n'
        )
        Path(scratch, "Cargo.lock").write_text((ROOT / "Cargo.lock").read_text())
        Path(scratch, "lib.rs").write_text(
            "#![no_std]\npub use kibitzer_board::Position;\n"
            "#[panic_handler]\nfn stop(_: &core::panic::PanicInfo) -> ! { loop {} }\n"
        )
        cargo("check", "--manifest-path", manifest, "--target-dir", target)


def main() -> None:
    metadata = json.loads(cargo("metadata", "--no-deps", "--format-version", "1"))
    crates = [crate for crate in metadata["packages"] if crate["publish"] is None]
    target = Path(metadata["target_directory"])
    for crate in crates:
        check_dependencies(crate["name"], crate["license"])
        check_readme(
            crate["name"], Path(crate["manifest_path"]).parent / crate["readme"]
        )
        if "--each-feature" in sys.argv:
            check_each_feature(crate["name"], set(crate["features"]))
    check_board_needs_no_std(target)

    cargo(
        "package",
        "--no-verify",
        "--allow-dirty",
        *(f"-p{crate['name']}" for crate in crates),
    )
    for crate in crates:
        size = (
            (target / f"package/{crate['name']}-{crate['version']}.crate")
            .stat()
            .st_size
        )
        files = cargo("package", "--list", "--allow-dirty", "-p", crate["name"])
        if (
            size > LARGEST_PACKAGE
            or "LICENSE-" not in files
            or not crate["description"]
        ):
            sys.exit(
                f"{crate['name']} is too large, or lacks its licence or description"
            )


if __name__ == "__main__":
    main()
