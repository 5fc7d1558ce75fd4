"""Checks python-chess's reading of the game and the EPD line that writing.rs passes."""

import io
import sys

import chess
import chess.engine
import chess.pgn

pgn, epd = sys.argv[1:]

game = chess.pgn.read_game(io.StringIO(pgn))
assert game is not None and not game.errors
last = game.end()
assert last.comments[0] == "a {b\N{FULLWIDTH RIGHT CURLY BRACKET} c"
assert (last.clock(), last.emt(), last.eval_depth()) == (61.5, 2, 20)
assert last.eval() == chess.engine.PovScore(chess.engine.Cp(-70), chess.WHITE)

# Its own export has the same tags in the same order. It spaces variations, drops a
# brace inside a comment, and does not number Black's move after a glyph.
exported = str(game).replace("( ", "(").replace(" )", ")")
ours = pgn.replace("{b", "b").replace("$1 1...", "$1")
assert exported.split() == ours.split(), exported

_, operations = chess.Board.from_epd(epd)
assert list(operations.items()) == [
    ("Opening", "Start"),
    ("bm", [chess.Move.from_uci("e2e4"), chess.Move.from_uci("g1f3")]),
    ("c0", 'two wo"rds more'),
    ("c9", "7"),
    ("ce", -12),
    ("eco", "A00"),
    ("fmvn", 3),
    ("hmvc", 0),
    ("id", "WAC.1"),
    ("noop", None),
], operations
