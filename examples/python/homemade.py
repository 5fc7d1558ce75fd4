"""A "homemade" engine for lichess-bot.

Put this file beside its `homemade.py` as `kibitzer_bot.py`, add `from kibitzer_bot import Kibitzer`
there, and set the engine's `name` to `Kibitzer` and its `protocol` to `homemade`.
"""

from functools import cached_property

import chess
import kibitzer
from chess.engine import Cp, Limit, Mate, PlayResult, PovScore
from lib.engine_wrapper import MinimalEngine


class Kibitzer(MinimalEngine):
    @cached_property
    def player(self) -> kibitzer.Engine:
        return kibitzer.Engine(hash=64)

    def search(
        self,
        board: chess.Board,
        time_limit: Limit,
        ponder: bool,
        draw_offered: bool,
        root_moves: list[chess.Move] | PlayResult,
    ) -> PlayResult:
        white, black = time_limit.white_clock, time_limit.black_clock
        result = self.player.search(
            board,
            nodes=time_limit.nodes,
            depth=time_limit.depth,
            seconds=time_limit.time,
            clock=None if white is None or black is None else (white, black),
            increment=(time_limit.white_inc or 0, time_limit.black_inc or 0),
            among=root_moves if isinstance(root_moves, list) and root_moves else None,
        )
        mate = result.score.mate
        # python-chess has no table wins, so they are written as in UCI.
        cp = {"win": 20_000, "loss": -20_000, None: result.score.cp or 0}[
            result.score.table
        ]
        score = Cp(cp) if mate is None else Mate(mate)
        return PlayResult(
            chess.Move.from_uci(result.best or "0000"),
            None,
            {"score": PovScore(score, board.turn), "depth": result.depth},
        )
