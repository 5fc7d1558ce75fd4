"""Drives the engine named by the first argument through python-chess."""

import logging
import os
import sys
import unittest
from pathlib import Path

import chess
import chess.engine
import chess.polyglot
from chess.engine import Limit

PROGRAM = sys.argv.pop(1)
SHARED = Path(os.environ["KIBITZER_SHARED"])
STOCK_OPTIONS: dict[str, chess.engine.ConfigValue] = {
    "Move Overhead": 100,
    "Threads": 4,
    "Hash": 512,
    "SyzygyPath": "./syzygy/",
    "UCI_ShowWDL": True,
}


class PythonChess(unittest.TestCase):
    def setUp(self) -> None:
        # python-chess only logs output that it cannot make sense of.
        self.enterContext(self.assertNoLogs("chess.engine", logging.WARNING))
        self.engine = self.enterContext(chess.engine.SimpleEngine.popen_uci(PROGRAM))

    def play_out(self, board: chess.Board, limit: Limit, plies: int) -> None:
        while not board.is_game_over() and len(board.move_stack) < plies:
            move = self.engine.play(board, limit, info=chess.engine.INFO_ALL).move
            assert move is not None and board.is_legal(move)
            board.push(move)

    def test_plays_a_game_with_the_options_of_lichess_bot(self) -> None:
        self.engine.configure(STOCK_OPTIONS)
        board = chess.Board()
        self.play_out(board, Limit(time=0.02), 1)
        self.play_out(board, Limit(white_clock=0.001, black_clock=0.001), 9)
        self.play_out(board, Limit(nodes=500, depth=9, time=5), 6000)
        self.assertTrue(board.is_game_over())
        self.engine.quit()
        self.assertEqual(self.engine.returncode.result(), 0)

    def test_plays_a_whole_game_with_pondering_a_book_and_tables(self) -> None:
        book = next((SHARED / "books").glob("*.bin"))
        self.engine.configure(
            STOCK_OPTIONS | {"OwnBook": True, "BookFile": str(book), "Seed": 1}
        )
        self.engine.configure({"SyzygyPath": str(SHARED / "endgames/tables")})
        opponent = self.enterContext(chess.engine.SimpleEngine.popen_uci(PROGRAM))
        opponent.configure({"UCI_LimitStrength": True, "UCI_Elo": 1000})
        reader = self.enterContext(chess.polyglot.open_reader(book))
        limit = Limit(
            white_clock=2, black_clock=2, white_inc=0.02, black_inc=0.02, depth=7
        )
        for board in [chess.Board(), chess.Board("4k3/8/8/8/8/8/PP6/R3K3 w - - 0 60")]:
            hits = 0
            while not board.is_game_over():
                engine = self.engine if board.turn == chess.WHITE else opponent
                known = [entry.move for entry in reader.find_all(board)]
                result = engine.play(
                    board, limit, ponder=True, info=chess.engine.INFO_ALL
                )
                assert result.move is not None
                self.assertTrue(engine is opponent or not known or result.move in known)
                hits += result.info.get("tbhits", 0)
                board.push(result.move)
        self.assertEqual((board.result(), hits > 0), ("1-0", True))

    def test_analyses_several_lines(self) -> None:
        self.engine.configure({"UCI_ShowWDL": True})
        lines = self.engine.analyse(chess.Board(), Limit(depth=6), multipv=4)
        self.assertEqual(len({line["pv"][0] for line in lines}), 4)
        scores = [line["score"].relative for line in lines]
        self.assertEqual(scores, sorted(scores, reverse=True))
        for line in lines:
            self.assertEqual((line["depth"], line["wdl"].relative.total()), (6, 1000))
        every_line = self.engine.analyse(chess.Board(), Limit(depth=2), multipv=99)
        self.assertEqual(len(every_line), 20)

    def test_analyses_until_stopped(self) -> None:
        only = [chess.Move.from_uci("a2a3")]
        with self.engine.analysis(chess.Board(), root_moves=only) as analysis:
            next(info for info in analysis if info.get("depth", 0) >= 5)
        self.assertEqual(analysis.wait().move, only[0])

    def test_reads_a_useless_en_passant_square_and_a_mate(self) -> None:
        board = chess.Board()
        for san in ["f3", "e5", "g4"]:
            board.push_san(san)
        info = self.engine.analyse(board.copy(stack=False), Limit(mate=1))
        self.assertEqual(info["score"].white(), chess.engine.Mate(-1))
        board.push(info["pv"][0])
        self.assertIsNone(self.engine.play(board, Limit(depth=3)).move)

    def test_ponders_through_hits_and_misses(self) -> None:
        board = chess.Board()
        limit = Limit(white_clock=0.5, black_clock=0.5, depth=6)
        for hit in [True, True, False, True, False, False]:
            result = self.engine.play(board, limit, ponder=True)
            assert result.move is not None and result.ponder is not None
            board.push(result.move)
            others = [move for move in board.legal_moves if move != result.ponder]
            board.push(result.ponder if hit or not others else others[0])
        self.engine.ping()

    def test_plays_chess960(self) -> None:
        for number in [0, 518, 959]:
            self.play_out(chess.Board.from_chess960_pos(number), Limit(nodes=500), 40)
        board = chess.Board("1r3k1r/8/8/8/8/8/8/1R3K1R w HBhb - 0 1", chess960=True)
        for san in ["O-O", "Kg1", "O-O-O"]:
            move = board.parse_san(san)
            result = self.engine.play(board, Limit(depth=3), root_moves=[move])
            self.assertEqual(result.move, move)


if __name__ == "__main__":
    unittest.main()
