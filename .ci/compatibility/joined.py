"""Joins the rustdoc JSON of several crates into that of one crate, with a module for each.

cargo-semver-checks cannot see beyond a crate. It reports an item that has moved to another crate as
removed, although it is re-exported, and misses the removal of such a re-export. In the joined crate
every re-export leads to its item, so each path that a user can write is checked in full.
"""

from typing import Any

Crate = dict[str, Any]
# The crate that re-exports another whole, the name that it gives it, and that other crate.
CrateExport = tuple[str, str, str]

# The fields whose numbers are the ids of items.
ID_FIELDS = {
    "fields",
    "id",
    "implementations",
    "impls",
    "items",
    "parent",
    "tuple",
    "variants",
}
IDS_PER_CRATE = 1_000_000
ROOT = 0


def crate_exports(crates: dict[str, Crate]) -> dict[CrateExport, Any]:
    """Each `pub use other_crate as name`, with its item."""
    found = {}
    for name, crate in crates.items():
        for number in crate["index"][str(crate["root"])]["inner"]["module"]["items"]:
            item = crate["index"][str(number)]
            use = item["inner"].get("use")
            if use and not use["is_glob"] and use["source"] in crates:
                found[name, use["name"], use["source"]] = item
    return found


def empty_shared_exports(old: dict[str, Crate], new: dict[str, Crate]) -> None:
    """Makes an empty module of each crate that both sides re-export alike.

    It is checked under its own name, and the many other paths to it would only take time.
    """
    exports = [crate_exports(old), crate_exports(new)]
    for key in exports[0].keys() & exports[1].keys():
        for side in exports:
            side[key].update(name=key[1], inner=module([]))


def join(crates: dict[str, Crate]) -> Crate:
    offsets = {name: IDS_PER_CRATE * n for n, name in enumerate(crates, 1)}
    definitions = {
        (entry["kind"], *entry["path"]): offsets[name] + int(number)
        for name, crate in crates.items()
        for number, entry in crate["paths"].items()
        if entry["crate_id"] == 0
    }
    index, paths, roots = {}, {}, []
    externals: dict[str, tuple[int, Any]] = {}
    for name, crate in crates.items():
        offset, moved, owners = offsets[name], {}, {0: 0}
        for number, external in crate["external_crates"].items():
            entry = (len(externals) + 1, external)
            owners[int(number)] = externals.setdefault(external["name"], entry)[0]
        for number, entry in crate["paths"].items():
            key = (entry["kind"], *entry["path"])
            if entry["crate_id"] != 0 and key in definitions:
                moved[int(number)] = definitions[key]
            else:
                owner = owners[entry["crate_id"]]
                paths[offset + int(number)] = entry | {"crate_id": owner}
        for item in crate["index"].values():
            if item["id"] not in moved:
                item |= {"crate_id": owners[item["crate_id"]], "links": {}}
                index[offset + item["id"]] = renumbered(item, offset, moved)
        roots.append(offset + crate["root"])
        index[roots[-1]]["inner"]["module"]["is_crate"] = False

    root = {"id": ROOT, "name": "crates", "inner": module(roots, is_crate=True)}
    index[ROOT] = index[roots[0]] | root
    paths[ROOT] = {"crate_id": 0, "path": ["crates"], "kind": "module"}
    return crate | {
        "root": ROOT,
        "index": index,
        "paths": paths,
        "external_crates": dict(externals.values()),
    }


def module(items: list[int], is_crate: bool = False) -> Any:
    return {"module": {"is_crate": is_crate, "items": items, "is_stripped": False}}


def renumbered(value: Any, offset: int, moved: dict[int, int], field: str = "") -> Any:
    if isinstance(value, dict):
        return {key: renumbered(it, offset, moved, key) for key, it in value.items()}
    if isinstance(value, list):
        return [renumbered(it, offset, moved, field) for it in value]
    if isinstance(value, int) and field in ID_FIELDS:
        return moved.get(value, offset + value)
    return value
