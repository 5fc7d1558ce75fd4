"""Checks that programs written against the release still build. See docs/testing.md.

With --without-features it checks the interfaces of that build too, which takes minutes.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from joined import Crate, empty_shared_exports, join

RELEASE = "ebd3b6f"
ROOT = Path(__file__).resolve().parents[2]
JSON_FLAGS = (
    "-Zunstable-options --output-format=json --cap-lints=allow"
    " --document-private-items --document-hidden-items"
)


def cargo(workspace: Path, *arguments: str, **variables: str) -> str:
    return subprocess.check_output(
        ["cargo", "-q", *arguments],
        cwd=workspace,
        env=os.environ | variables,
        text=True,
    )


def metadata(workspace: Path) -> Any:
    return json.loads(cargo(workspace, "metadata", "--no-deps", "--format-version=1"))


def published(workspace: Path) -> dict[str, Any]:
    packages = metadata(workspace)["packages"]
    return {it["name"]: it for it in packages if it["publish"] is None}


def libraries(workspace: Path) -> list[str]:
    return [
        name
        for name, package in published(workspace).items()
        if any("lib" in target["kind"] for target in package["targets"])
    ]


def unpack_release(folder: Path) -> Path:
    """With today's lock file and profiles, so that both share the builds of other crates."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    archive = subprocess.check_output(["git", "archive", RELEASE], cwd=ROOT)
    subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
    shutil.copy(ROOT / "Cargo.lock", folder)
    old, new = (
        (it / "Cargo.toml").read_text().partition("[profile.") for it in (folder, ROOT)
    )
    (folder / "Cargo.toml").write_text(old[0] + new[1] + new[2])
    return folder


def check_features(release: Path) -> None:
    """Each crate and feature is still there, and turns on the features that it did."""
    today = published(ROOT)
    for name, package in published(release).items():
        if name not in today:
            sys.exit(f"{name} is no longer published")
        old, new = package["features"], today[name]["features"]
        for feature, implied in old.items():
            if feature not in new:
                sys.exit(f"{name} has lost the feature {feature}")
            if lost := (set(implied) & set(old)) - set(new[feature]):
                sys.exit(f"{name}/{feature} no longer turns on {lost.pop()}")


def check_examples(folder: Path) -> None:
    """Compiles the examples and the README's program against today's crates."""
    shutil.rmtree(folder / "crates")
    manifest = (folder / "Cargo.toml").read_text()
    manifest = re.sub(
        r"(?m)^(default-)?members = .*", r'\1members = ["examples"]', manifest
    )
    manifest = manifest.replace('path = "crates/', f'path = "{ROOT}/crates/')
    (folder / "Cargo.toml").write_text(manifest)
    program = (folder / "README.md").read_text().split("```rust")[1].split("```")[0]
    (folder / "examples/examples").mkdir()
    (folder / "examples/examples/readme.rs").write_text(f"//! The README's.{program}")
    # What is deprecated still builds, so warnings are shown only beside an error.
    command = ["cargo", "check", "-q", "--examples"]
    checked = subprocess.run(
        command, cwd=folder, stderr=subprocess.PIPE, text=True, check=False
    )
    if checked.returncode:
        sys.exit(f"{checked.stderr}\nthe release's examples no longer compile")


def with_all_features(workspace: Path) -> list[str]:
    """The build that .ci/run has made for the docs."""
    features = subprocess.check_output(
        [ROOT / ".ci/features"], cwd=workspace, text=True
    )
    return ["--workspace", "--example=best_move", "--features", features.strip()]


def with_no_features(workspace: Path) -> list[str]:
    return ["--no-default-features", *(f"-p{name}" for name in libraries(workspace))]


def documented(workspace: Path, flags: list[str], rustdoc: Path) -> dict[str, Crate]:
    output = Path(os.environ["CARGO_TARGET_DIR"], "doc")
    # Both sides write the same files, which Cargo does not keep track of.
    shutil.rmtree(output, ignore_errors=True)
    variables = {"RUSTDOC": str(rustdoc), "RUSTDOCFLAGS": JSON_FLAGS}
    cargo(workspace, "doc", "--no-deps", "--lib", *flags, **variables)
    names = [name.replace("-", "_") for name in libraries(workspace)]
    return {name: json.loads((output / f"{name}.json").read_text()) for name in names}


def check_interfaces(release: Path, scratch: Path) -> None:
    checker = subprocess.check_output([ROOT / ".ci/compatibility/install"], text=True)
    # JSON is unstable. Set for all of Cargo, this variable would rebuild many crates.
    rustdoc = scratch / "rustdoc"
    rustdoc.write_text('#!/bin/sh\nRUSTC_BOOTSTRAP=1 exec rustdoc "$@"\n')
    rustdoc.chmod(0o755)
    builds = [with_all_features]
    if "--without-features" in sys.argv:
        builds.append(with_no_features)
    for flags in builds:
        print(flags.__name__.replace("_", " "), flush=True)
        old, new = (documented(it, flags(it), rustdoc) for it in (release, ROOT))
        empty_shared_exports(old, new)
        command = [checker.strip(), "semver-checks", "--release-type=minor"]
        for side, crates in ("baseline", old), ("current", new):
            (scratch / f"{side}.json").write_text(json.dumps(join(crates)))
            command.append(f"--{side}-rustdoc={scratch / side}.json")
        if subprocess.run(command, check=False).returncode:
            sys.exit(f"this breaks programs written against {RELEASE}")


def main() -> None:
    target = os.environ["CARGO_TARGET_DIR"] = metadata(ROOT)["target_directory"]
    release = unpack_release(Path(target, "released/crates"))
    check_features(release)
    with tempfile.TemporaryDirectory(dir=target) as scratch:
        check_interfaces(release, Path(scratch))
    check_examples(unpack_release(Path(target, "released/examples")))


if __name__ == "__main__":
    main()
