"""Works the insights out again from the CSV. Usage: check_insights.py MOVES.csv INSIGHTS.jsonl"""

import csv
import json
import sys
from collections import Counter, defaultdict
from collections.abc import Callable
from statistics import fmean
from typing import Any

Row = dict[str, str]
BANDS = {10: "under 10 s", 30: "10 to 30 s", 120: "30 s to 2 min", 600: "2 to 10 min"}


def band(row: Row) -> str:
    if not row["clock"]:
        return ""
    return next(
        (BANDS[it] for it in BANDS if float(row["clock"]) < it), "10 min or more"
    )


def grouped(rows: list[Row], key: Callable[[Row], str]) -> dict[str, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        if key(row):
            groups[key(row)].append(row)
    return groups


def check_figures(said: dict[str, Any], rows: list[Row]) -> None:
    counts = Counter(row["judgement"] for row in rows)
    assert said["moves"] == len(rows)
    assert all(said[it] == counts[it] for it in ["inaccuracy", "mistake", "blunder"])
    accuracies = [float(row["accuracy"]) for row in rows if row["accuracy"]]
    assert (
        abs(said["accuracy"] - fmean(accuracies)) < 0.001
        if accuracies
        else not said["accuracy"]
    )


def was_winning(game: list[Row], colour: str) -> bool:
    for row in game:
        sign = 1 if row["colour"] == colour else -1
        for when in ["before", "after"]:
            if mate := row[f"mate_{when}"]:
                # A mate in 0 follows the mating move.
                if (int(mate) >= 0) == (sign > 0):
                    return True
            elif table := row[f"table_{when}"]:
                if (table == "win") == (sign > 0):
                    return True
            elif sign * int(row[f"cp_{when}"]) >= 300:
                return True
    return False


def check_player(
    said: dict[str, Any], rows: list[Row], games: dict[str, list[Row]]
) -> None:
    days = {row["date"] for row in rows if row["date"]}
    length = next((it for it in [10, 7] if len({day[:it] for day in days}) <= 24), 4)
    divisions: dict[str, Callable[[Row], str]] = {
        "phase": lambda row: row["phase"],
        "colour": lambda row: row["colour"],
        "opening": lambda row: row["opening"].split(":")[0].split(",")[0],
        "clock": band,
        "date": lambda row: row["date"][:length],
    }
    check_figures(said["all"], rows)
    for division, key in divisions.items():
        groups = grouped(rows, key)
        assert sorted(groups) == sorted(part["name"] for part in said[division]), (
            division
        )
        for part in said[division]:
            check_figures(part, groups[part["name"]])

    errors = [row for row in rows if row["kind"]]
    assert Counter(it["kind"] for it in errors) == {
        it["name"]: it["count"] for it in said["kinds"]
    }
    losses = {
        (int(it["game"]), int(it["ply"])): max(
            float(it["win_before"]) - float(it["win_after"]), 0
        )
        for it in errors
    }
    for costly, loss in zip(
        said["costliest"], sorted(losses.values())[::-1][:5], strict=True
    ):
        assert abs(losses[costly["game"], costly["ply"]] - loss) < 0.003
        assert abs(costly["loss"] - loss) < 0.003

    firsts = [game[0] for game in grouped(rows, lambda row: row["game"]).values()]
    assert said["games"] == len(firsts)
    for name, other, least in [("converted", False, 1), ("saved", True, 0.5)]:
        points = [
            float(it["points"])
            for it in firsts
            if it["points"]
            and was_winning(
                games[it["game"]],
                ["white", "black"][(it["colour"] == "black") != other],
            )
        ]
        assert said[name] == {
            "games": sum(it >= least for it in points),
            "of": len(points),
        }


def main() -> None:
    with open(sys.argv[1], encoding="utf-8-sig", newline="") as stream:
        rows = list(csv.DictReader(stream))
    with open(sys.argv[2], encoding="utf-8") as stream:
        insights = [json.loads(line) for line in stream]
    players, games = (
        grouped(rows, lambda it: it["player"]),
        grouped(rows, lambda it: it["game"]),
    )
    assert sorted(players) == sorted(it["player"] for it in insights)
    for said in insights:
        check_player(said, players[said["player"]], games)
    print(len(insights))


if __name__ == "__main__":
    main()
