"""Checks that an annotated PGN file holds all that its original does, and a score for each move.

Usage: read_back.py ORIGINAL ANNOTATED. Prints the number of games.
"""

import io
import re
import sys
from collections.abc import Iterator
from pathlib import Path

import chess.pgn

ADVICE = re.compile(r"\([^()]* → [^()]*\) [A-Za-z ]+\. (\S+) was best\.")
ERROR_GLYPHS = {2, 4, 6}
MOVE_GLYPHS = {1, 2, 3, 4, 5, 6}


def games(path: str) -> Iterator[chess.pgn.Game]:
    data = Path(path).read_bytes()
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        text = data.decode("cp1252")
    stream = io.StringIO(text, newline=None)
    while (game := chess.pgn.read_game(stream)) is not None:
        assert not game.errors, game.errors
        yield game


def text(node: chess.pgn.GameNode, field: str = "comment") -> str:
    # python-chess 1 keeps one comment for a move, and version 2 a list.
    comments = getattr(node, f"{field}s", None) or [getattr(node, field, "")]
    return " ".join(" ".join(comments).split())


def own_variations(
    old: chess.pgn.GameNode, new: chess.pgn.GameNode
) -> list[chess.pgn.ChildNode]:
    """The moves from a position, less a better line that the original lacks."""
    variations = list(new.variations)
    if len(variations) > len(old.variations):
        assert variations[0].nags & MOVE_GLYPHS
        assert variations.pop(1).san() in ADVICE.findall(text(variations[0]))
    return variations


def compare(original: chess.pgn.Game, annotated: chess.pgn.Game) -> None:
    assert original.headers.items() <= annotated.headers.items(), annotated.headers
    assert original.board() == annotated.board()
    pairs: list[tuple[chess.pgn.GameNode, chess.pgn.GameNode]] = [(original, annotated)]
    while pairs:
        old, new = pairs.pop()
        assert (old.move, old.clock()) == (new.move, new.clock())
        may_gain = ADVICE.search(text(new)) and not old.nags & MOVE_GLYPHS
        assert old.nags <= new.nags <= old.nags | (ERROR_GLYPHS if may_gain else set())
        for field in ("comment", "starting_comment"):
            kept = iter(text(new, field).split())
            assert all(word in kept for word in text(old, field).split()), text(
                old, field
            )
        pairs.extend(zip(old.variations, own_variations(old, new), strict=True))
    for node in annotated.mainline():
        assert node.eval() is not None or node.board().is_checkmate(), node.ply()


def main() -> None:
    count = 0
    for original, annotated in zip(games(sys.argv[1]), games(sys.argv[2]), strict=True):
        compare(original, annotated)
        count += 1
    print(count)


if __name__ == "__main__":
    main()
