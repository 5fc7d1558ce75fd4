"""Checks a folder of HDF5 graphs against python-chess, and writes it again with h5py."""

import shutil
import sys
from pathlib import Path

import chess
import h5py

TYPES = {"x": "float32", "edge_index": "int64", "edge_attr": "float32", "y": "float32"}


def node(board: chess.Board, square: int) -> list[float]:
    rank, file = divmod(square, 8)
    piece = board.piece_at(square)
    letter = piece.symbol() if piece else ""
    value = (
        [0, 1, 3, 3, 5, 9, 0][piece.piece_type] * (1 if piece.color else -1)
        if piece
        else 0
    )
    place = [rank / 7, file / 7, (rank + file) / 14, (rank + 7 - file) / 14]
    kinds = [float(letter == other) for other in "PpNnBbRrQqKk"]
    return [*place, (rank + file) % 2 == 0, board.turn, *kinds, value]


def edges(board: chess.Board) -> dict[tuple[int, int], list[bool]]:
    found = {}
    for source, piece in board.piece_map().items():
        for target in chess.SQUARES:
            legal = board.is_legal(chess.Move(source, target))
            reached, color = target in board.attacks(source), board.color_at(target)
            attack, defence = (
                reached and color != piece.color,
                reached and color == piece.color,
            )
            if legal or reached:
                capture = attack and color is not None
                found[source, target] = [
                    legal,
                    attack,
                    defence,
                    capture,
                    board.is_check(),
                ]
    return found


def check(group: h5py.Group) -> None:
    fen = group["fen"][()].decode()
    board = chess.Board(fen)
    assert len(fen.split()) == 4, fen
    assert {name: group[name].dtype.name for name in TYPES} == TYPES
    assert group["x"].shape == (64, 19) and group["y"].shape == (1,)
    assert (
        abs(group["x"][()] - [node(board, square) for square in range(64)]).max() < 1e-6
    ), fen
    ends = list(zip(*group["edge_index"][()].tolist(), strict=True))
    stored = dict(zip(ends, group["edge_attr"][()].tolist(), strict=True))
    assert len(stored) == len(ends) and stored == edges(board), fen


def main(ours: Path, theirs: Path) -> None:
    shutil.copytree(ours, theirs)
    for path in ours.glob("*/*.h5"):
        with (
            h5py.File(path) as file,
            h5py.File(theirs / path.relative_to(ours), "w") as copy,
        ):
            for name, group in file.items():
                check(group)
                for key in TYPES:
                    copy[f"{name}/{key}"] = group[key][()]
                copy[f"{name}/fen"] = group["fen"][()].decode()


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
