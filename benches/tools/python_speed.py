"""Times the Python package beside Rust and python-chess.

Usage: python_speed.py GAMES.pgn target/release/batch
"""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import chess.pgn
import kibitzer

ROUNDS = 9


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def compare(name: str, peer: Callable[[], float], ours: Callable[[], object]) -> None:
    ratios = sorted(peer() / seconds(ours) for _ in range(ROUNDS))
    median = statistics.median(ratios)
    print(f"{name}: {median:.2f} times ({ratios[0]:.2f} to {ratios[-1]:.2f})")


def main(path: str, program: str) -> None:
    engine = kibitzer.Engine()
    fens = [fen for game in kibitzer.read_games(path) for fen in game.fens] * 10
    total = int(engine.evaluate(fens).sum())

    def in_rust() -> float:
        answer = subprocess.check_output([program], input="\n".join(fens), text=True)
        taken, their_total = answer.split()
        if int(their_total) != total:
            sys.exit("the values differ")
        return float(taken)

    def on_threads(count: int) -> None:
        with ThreadPoolExecutor(count) as pool:
            list(pool.map(engine.evaluate, [fens, fens]))

    def in_two_programs() -> float:
        with ThreadPoolExecutor(2) as pool:
            return max(pool.map(lambda _: in_rust(), range(2)))

    def read_with_python_chess() -> None:
        with open(path, encoding="utf-8") as stream:
            while (game := chess.pgn.read_game(stream)) is not None:
                list(game.mainline_moves())

    def read() -> None:
        for game in kibitzer.read_games(path):
            _ = game.tags, game.moves

    compare("a batch, to Rust", in_rust, lambda: engine.evaluate(fens))
    compare(
        "two threads, to one",
        lambda: seconds(lambda: on_threads(1)),
        lambda: on_threads(2),
    )
    compare(
        "two threads, to two Rust programs at once",
        in_two_programs,
        lambda: on_threads(2),
    )
    compare("reading, to python-chess", lambda: seconds(read_with_python_chess), read)


if __name__ == "__main__":
    main(*sys.argv[1:])
