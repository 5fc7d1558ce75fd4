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


def words(node: chess.pgn.GameNode, field: str) -> list[str]:
    return re.sub(r"\[%eval\s[^]]*]", " ", ADVICE.sub(" ", text(node, field))).split()


def own_variations(node: chess.pgn.GameNode) -> list[chess.pgn.ChildNode]:
    """The moves from a position, less the better line that an advice must bring."""
    variations = list(node.variations)
    if variations and (advice := ADVICE.search(text(variations[0]))):
        assert variations[0].nags & ERROR_GLYPHS
        assert variations.pop(1).san() == advice[1]
    return variations


def compare(original: chess.pgn.Game, annotated: chess.pgn.Game) -> None:
    assert original.headers.items() <= annotated.headers.items(), annotated.headers
    assert original.board() == annotated.board()
    pairs: list[tuple[chess.pgn.GameNode, chess.pgn.GameNode]] = [(original, annotated)]
    while pairs:
        old, new = pairs.pop()
        assert (old.move, old.clock()) == (new.move, new.clock())
        old_advice, new_advice = (
            ERROR_GLYPHS if ADVICE.search(text(node)) else set() for node in (old, new)
        )
        assert old.nags - old_advice <= new.nags <= old.nags | new_advice
        for field in ("comment", "starting_comment"):
            # python-chess drops the comments that begin with ";", so there may be more now.
            kept = iter(words(new, field))
            assert all(word in kept for word in words(old, field)), words(old, field)
        pairs.extend(zip(own_variations(old), own_variations(new), strict=True))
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
