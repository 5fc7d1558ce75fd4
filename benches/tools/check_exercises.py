"""Asks an engine whether exercises have their one solution.

Usage: check_exercises.py EXERCISES.pgn COUNT NODES ENGINE [ARGUMENT...]
"""

import math
import sys

import chess.engine
import chess.pgn

# Any other move must be at least a mistake.
GAP = 10


def win_percent(score: chess.engine.Score) -> float:
    return 100 / (1 + math.exp(-0.00368208 * score.score(mate_score=10_000)))


def agrees(
    engine: chess.engine.SimpleEngine, node: chess.pgn.ChildNode, nodes: int
) -> bool:
    board = node.parent.board()
    lines = engine.analyse(
        board, chess.engine.Limit(nodes=nodes), multipv=2, game=object()
    )
    best, second = (line["score"].relative for line in lines)
    is_only_mate = best == chess.engine.Mate(1) and second != best
    is_only = is_only_mate or win_percent(best) - win_percent(second) >= GAP
    if lines[0]["pv"][0] == node.move and is_only:
        return True
    print(board.fen(), node.move, lines[0]["pv"][0], best, second, flush=True)
    return False


def main() -> None:
    count, nodes, agreed = int(sys.argv[2]), int(sys.argv[3]), 0
    with (
        open(sys.argv[1], encoding="utf-8") as stream,
        chess.engine.SimpleEngine.popen_uci(sys.argv[4:]) as engine,
    ):
        for _ in range(count):
            game = chess.pgn.read_game(stream)
            if game is None:
                sys.exit("there are too few exercises")
            agreed += all(
                agrees(engine, node, nodes) for node in list(game.mainline())[::2]
            )
    print(f"{agreed} of {count}")


if __name__ == "__main__":
    main()
