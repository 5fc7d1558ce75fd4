"""Checks that an annotated PGN file holds all that its original does, and a score for each move.

Usage: read_back.py ORIGINAL ANNOTATED. Prints the number of games.
"""

import io
import re
import sys
from collections.abc import Iterator
from pathlib import Path

import chess.pgn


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


def words(node: chess.pgn.GameNode, field: str) -> list[str]:
    # python-chess 1 keeps one comment for a move, and version 2 a list.
    comments = getattr(node, f"{field}s", None) or [getattr(node, field, "")]
    return re.sub(r"\[%eval\s[^]]*]", " ", " ".join(comments)).split()


def compare(original: chess.pgn.Game, annotated: chess.pgn.Game) -> None:
    assert original.headers.items() <= annotated.headers.items(), annotated.headers
    assert original.board() == annotated.board()
    pairs: list[tuple[chess.pgn.GameNode, chess.pgn.GameNode]] = [(original, annotated)]
    while pairs:
        old, new = pairs.pop()
        assert (old.move, old.nags, old.clock()) == (new.move, new.nags, new.clock())
        for field in ("comment", "starting_comment"):
            # python-chess drops the comments that begin with ";", so there may be more now.
            kept = iter(words(new, field))
            assert all(word in kept for word in words(old, field)), words(old, field)
        pairs.extend(zip(old.variations, new.variations, strict=True))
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
