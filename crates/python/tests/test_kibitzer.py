"""The installed wheel. See .ci/packages for what the tests are given."""

import gzip
import io
import itertools
import os
import pickle
import re
import runpy
import signal
import subprocess
import sys
import threading
import types
from pathlib import Path

import chess
import chess.engine
import chess.pgn
import chess.variant
import kibitzer
import pytest

EXAMPLES = Path(__file__).resolve().parents[3] / "examples"
NODES = int(os.environ.get("KIBITZER_REVIEW_NODES", "500"))
TEXT = '[White "Réti"]\r\n\r\n1. Nf3 {sharp} (1. e4) d5 *\r\n\r\n1. e9 *\r\n\r\n1. d4 *'


def native(*arguments, text=""):
    command = [os.environ["KIBITZER_PROGRAM"], *map(str, arguments)]
    return subprocess.check_output(command, input=text.encode()).decode()


@pytest.fixture
def engine():
    return kibitzer.Engine()


@pytest.fixture(scope="module")
def twenty_games():
    path = Path(os.environ["KIBITZER_SHARED"], "data/games/lichess-2025-05.pgn")
    return "".join(re.split(r"(?m)^(?=\[Event )", path.read_text("utf-8"))[1:21])


def test_the_signature_and_a_review_are_the_native_ones(engine, twenty_games):
    assert f"{engine.signature()} nodes" in native("bench")
    reviews = engine.review(twenty_games, nodes=NODES)
    flags = ["--nodes", NODES, "--format", "jsonl"]
    assert len(reviews) == 20
    assert kibitzer.present(reviews, "jsonl") == native(
        "analyse", "-", *flags, text=twenty_games
    )


def test_text_and_boards_search_alike(engine):
    board = chess.Board()
    for san in ["f3", "e5", "g4"]:
        board.push_san(san)
    result = engine.search(board, nodes=2000, multipv=2)
    assert (result.pv, result.score.mate) == (["d8h4"], 1)
    assert result.lines[0].score > result.lines[1].score
    engine.clear()
    moves = ["f3", "e7e5", board.peek()]
    assert (
        engine.search(chess.STARTING_FEN, moves=moves, nodes=2000, multipv=2).lines
        == result.lines
    )
    board.push_uci(result.best)
    assert engine.search(board, depth=1).best is None


def test_an_edited_board_is_searched_as_it_stands(engine):
    board = chess.Board()
    board.push_san("e4")
    board.turn = chess.WHITE
    assert board.parse_uci(engine.search(board, depth=3).best)


def test_an_open_file_is_reviewed_as_its_games(engine):
    (review,) = engine.review(io.StringIO('[White "A"]\n\n1. e4\ne5 *\n'), nodes=10)
    assert (review.game.tags["White"], review.game.san) == ("A", ["e4", "e5"])


def test_castling_is_written_as_the_board_writes_it(engine):
    for chess960 in [False, True]:
        board = chess.Board("r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 0 1", chess960=chess960)
        board.push_san("O-O")
        long = board.parse_san("O-O-O")
        assert str(engine.search(board, depth=2, among=[long]).best) == long.uci()


def test_a_batch_has_the_values_of_the_command_line(engine, twenty_games):
    fens = next(kibitzer.read_games(io.StringIO(twenty_games))).fens
    values = engine.evaluate(fens * 200)
    assert (values.dtype, values.shape) == ("int32", (200 * len(fens),))
    expected = [
        -32767 if line in ("1-0", "0-1") else int(line)
        for line in native("eval", text="\n".join(fens)).splitlines()
    ]
    assert list(values[-len(fens) :]) == expected
    assert list(engine.evaluate(map(chess.Board, fens))) == expected
    assert engine.evaluate([]).shape == (0,)
    finished = ["7k/6Q1/6K1/8/8/8/8/8 b - - 0 1", "7k/5Q2/6K1/8/8/8/8/8 b - - 0 1"]
    assert list(engine.evaluate(finished)) == [-32767, 0]


def test_games_are_those_of_python_chess(engine, twenty_games):
    stream = io.StringIO(twenty_games)
    for game in kibitzer.read_games(io.StringIO(twenty_games)):
        theirs = chess.pgn.read_game(stream)
        assert game.moves == [it.uci() for it in theirs.mainline_moves()]
        assert game.tags.items() <= dict(theirs.headers).items()
    assert game.number == 20
    ours, other = engine.review([game, theirs], nodes=50)
    assert [it.after for it in ours.moves] == [it.after for it in other.moves]
    assert [it.san for it in ours.moves] == game.san


def test_files_as_people_save_them(tmp_path):
    path = tmp_path / "games.pgn"
    saved = [TEXT.encode(it) for it in ["utf-8", "utf-8-sig", "utf-16", "latin-1"]]
    for content in [*saved, gzip.compress(saved[0])]:
        path.write_bytes(content)
        for source in [path, str(path), io.BytesIO(content), io.StringIO(TEXT)]:
            errors = []
            first, last = kibitzer.read_games(source, on_error=errors.append)
            assert (first.tags["White"], last.number) == ("Réti", 3)
            assert str(*errors).endswith('line 5: game 2: "e9" is not a move')
    games = kibitzer.read_games(path)
    assert "sharp" in str(next(games))
    with pytest.raises(kibitzer.PgnError, match="games.pgn: line 5"):
        next(games)
    assert next(games).san == ["d4"]


def test_bad_input_raises_what_fits(engine):
    start = chess.STARTING_FEN
    cases = [
        (kibitzer.PositionError, "invalid FEN", lambda: engine.search("8/8", nodes=1)),
        (kibitzer.PositionError, "position 1: ", lambda: engine.evaluate([start, "x"])),
        (
            kibitzer.PositionError,
            "atomic",
            lambda: engine.evaluate([chess.variant.AtomicBoard()]),
        ),
        (
            kibitzer.MoveError,
            "move 1: e5",
            lambda: engine.search(start, moves=["e5"], nodes=1),
        ),
        (kibitzer.PgnError, '"e9"', lambda: engine.review(TEXT)),
        (
            kibitzer.PgnError,
            "Ke4",
            lambda: engine.review(chess.pgn.read_game(io.StringIO("1. Ke4"))),
        ),
        (kibitzer.PgnError, "no games", lambda: engine.review("")),
        (kibitzer.NetworkError, "test_kibitzer", lambda: kibitzer.Engine(__file__)),
        (kibitzer.EngineError, "nowhere", lambda: kibitzer.Engine(syzygy=["nowhere"])),
        (FileNotFoundError, "nowhere", lambda: kibitzer.read_games("nowhere")),
        (ValueError, "give nodes", lambda: engine.search(start)),
        (ValueError, "doc", lambda: kibitzer.present([], "doc")),
        (TypeError, "not int", lambda: engine.search(5, nodes=1)),
        (TypeError, "one string", lambda: engine.evaluate(start)),
    ]
    for kind, words, call in cases:
        with pytest.raises(kind, match=words):
            call()


def test_other_threads_run_and_ctrl_c_ends_long_work(engine):
    # A shell starts its background jobs with Ctrl-C ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    endless = [
        lambda: engine.search(chess.STARTING_FEN, depth=100),
        lambda: engine.review("1. e4 e5 *", nodes=10**12),
        lambda: engine.evaluate(itertools.repeat(chess.STARTING_FEN)),
        lambda: engine.signature(100),
    ]
    for work in endless:
        with pytest.raises(KeyboardInterrupt):
            threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
            work()
    assert engine.search(chess.STARTING_FEN, nodes=100).best


def test_the_bot_example_plays(monkeypatch):
    wrapper = types.SimpleNamespace(MinimalEngine=object)
    monkeypatch.setitem(sys.modules, "lib.engine_wrapper", wrapper)
    bot = runpy.run_path(str(EXAMPLES / "python/homemade.py"))["Kibitzer"]()
    board = chess.Board("7k/8/8/8/8/8/1R6/R3K3 w - - 0 1")
    limit = chess.engine.Limit(
        white_clock=1, black_clock=1, white_inc=0.01, black_inc=0.01
    )
    while not board.is_game_over():
        board.push(
            bot.search(
                board, limit, False, False, chess.engine.PlayResult(None, None)
            ).move
        )
    assert board.is_checkmate()


def test_the_data_frame_example_lists_errors():
    path = EXAMPLES / "games/opera.pgn"
    loser = next(kibitzer.read_games(path)).tags["Black"]
    frame = runpy.run_path(str(EXAMPLES / "python/errors.py"))["errors"](
        str(path), loser, 5000
    )
    assert len(frame) > 1 and (frame["ply"] % 2 == 0).all()
    assert "Allows mate in 2, starting with Qb8+." in set(frame["why"])


def test_one_move_is_judged_and_the_threat_is_named(engine):
    board = chess.Board()
    for san in ["e4", "e5", "Bc4", "Nc6", "Qh5"]:
        board.push_san(san)
    verdict = engine.judge(board, chess.Move.from_uci("g8f6"), nodes=2000)
    assert (verdict.ply, verdict.san, verdict.judgement) == (6, "Nf6", "blunder")
    assert verdict.why == "Allows mate by Qxf7#."
    assert verdict.refutation.san == "4. Qxf7#"
    threat = engine.threat(board, nodes=2000)
    assert (threat.text, threat.line.pv) == ("Threatens mate by Qxf7#.", ["h5f7"])
    assert engine.threat(chess.STARTING_FEN, nodes=2000) is None
    with pytest.raises(kibitzer.MoveError):
        engine.judge(board, "Ke6")
    ending = "8/8/8/4k3/8/8/8/R3K3 w - - 0 1"
    assert [engine.search(it, nodes=100).source for it in [board, ending]] == [
        "search",
        "table",
    ]


def test_a_search_gives_the_static_value_too(engine):
    found = engine.search(chess.STARTING_FEN, nodes=100)
    assert [found.static_score.cp] == list(engine.evaluate([chess.STARTING_FEN]))


def test_a_diagram_is_that_of_the_program():
    def diagram(**options):
        return kibitzer.diagram(chess.STARTING_FEN, moves=["e4"], **options)

    assert native("board", "e4", "--flip", "--nodes", 100).startswith(
        diagram(flip=True)
    )
    svg = diagram(svg=True, arrows=[("e7", "e5", "green"), ("d5", "d5", "red")])
    assert (svg.count('<circle cx="350"'), svg.count('transform="matrix')) == (1, 1)
    for arrow in [("e9", "e5", "green"), ("e7", "e5", '"><script>')]:
        with pytest.raises(ValueError):
            diagram(arrows=[arrow])


def test_a_walk_gives_each_move_of_the_tree():
    game = next(
        kibitzer.read_games(io.StringIO("1. e4 e5 ({or} 1... c5! {sharp}) 2. Nf3 *"))
    )
    assert [it.san for it in game.walk()] == ["1. e4", "1... e5", "1... c5", "2. Nf3"]
    node = game.walk()[2]
    assert (node.path, node.moves) == ([(1, 0)], ["e2e4", "c7c5"])
    assert (node.introduction, node.nags, node.comments) == (["or"], [1], ["sharp"])


def test_variations_are_reviewed_as_by_the_program(engine):
    pgn = "1. e4 (1. f3 e5 2. g4) e5 *"
    reviews = engine.review(pgn, nodes=NODES, variations=True)
    assert [it.san for it in reviews[0].variations] == ["f3", "e5", "g4"]
    line, verdict = reviews[0].holes[0]
    assert (line, verdict.judgement) == ("1. f3 e5 2. g4", "blunder")
    flags = ["--variations", "--nodes", NODES, "--format", "pgn"]
    assert kibitzer.present(reviews, "pgn") == native("analyse", "-", *flags, text=pgn)


def test_games_and_results_are_pickled(engine):
    def again(value):
        return pickle.loads(pickle.dumps(value))

    game = next(kibitzer.read_games(io.StringIO(TEXT)))
    assert (str(again(game)), again(game).number) == (str(game), game.number)
    review = engine.review(f"{game}{{ the end }}", nodes=NODES, variations=True)[0]
    assert kibitzer.present([again(review)], "pgn") == kibitzer.present([review], "pgn")
    result = engine.search(chess.STARTING_FEN, nodes=NODES, multipv=2)
    threat = engine.threat(chess.STARTING_FEN, moves=["f3", "e6", "g4", "a6"])
    parts = [result.lines[0], result.score, review.moves[0], game.walk()[0]]
    for value in [result, threat, *parts]:
        names = [name for name in dir(value) if not name.startswith("_")]
        assert names
        for name in names:
            assert getattr(again(value), name) == getattr(value, name)


def test_arrows_are_not_dropped_from_a_board_in_text():
    with pytest.raises(ValueError, match="svg=True"):
        kibitzer.diagram("k7/8/8/8/8/8/8/K7 w - -", arrows=[("a1", "a2", "red")])
