"""Prints a book's moves for each position of some games, given as `FEN,move,move` lines."""

import sys
from pathlib import Path

import chess
import chess.polyglot

with chess.polyglot.open_reader(sys.argv[1]) as book:
    for line in Path(sys.argv[2]).read_text().splitlines():
        fen, *moves = line.split(",")
        board = chess.Board(fen)
        for move in moves:
            print("".join(f"{e.move.uci()}:{e.weight} " for e in book.find_all(board)))
            board.push_uci(move)
