"""Checks each error's sentence against the board. Usage: check_reasons.py ANALYSIS.jsonl TABLES"""

import json
import re
import sys
from collections import Counter
from itertools import pairwise

import chess
import chess.syzygy

WORTH = {"pawn": 1, "knight": 3, "bishop": 3, "rook": 5, "queen": 9, "king": 100}
PIECE = r"the (king|\w+ on [a-h][1-8])"


def worth(board: chess.Board, square: int) -> int:
    return WORTH[chess.piece_name(board.piece_type_at(square) or 0)]


def enemy(board: chess.Board, words: str) -> int:
    """The square of a named piece of the side to move, which must be there."""
    if words == "king":
        return next(iter(board.pieces(chess.KING, board.turn)))
    name, square = words.split(" on ")
    piece = chess.Piece(chess.PIECE_NAMES.index(name), board.turn)
    assert board.piece_at(chess.parse_square(square)) == piece
    return chess.parse_square(square)


def sees_through(board: chess.Board, front: int, back: int) -> set[int]:
    """The opponent's pieces that would attack `back` if `front` were empty, and do not now."""
    emptied = board.copy()
    emptied.remove_piece_at(front)
    return set(
        emptied.attackers(not board.turn, back) - board.attackers(not board.turn, back)
    )


def lead(board: chess.Board, side: bool) -> Counter[str]:
    counts: Counter[str] = Counter()
    for piece in board.piece_map().values():
        counts[chess.piece_name(piece.piece_type)] += 1 if piece.color == side else -1
    return counts


def check_capture(before: chess.Board, after: chess.Board, deed: str) -> None:
    move = after.peek()
    square, mover = move.to_square, before.turn
    found = re.fullmatch(r"takes the (undefended )?(\w+) on (..)(.*)", deed)
    assert found and chess.square_name(square) == found[3]
    assert before.piece_at(square) == chess.Piece(
        chess.PIECE_NAMES.index(found[2]), not mover
    )
    can_retake = any(reply.to_square == square for reply in after.legal_moves)
    if found[1]:
        assert not before.attackers(not mover, square) and not can_retake
    elif found[4] == ", with no legal recapture":
        assert not can_retake
    elif found[4] == ", where it is not defended enough":
        assert worth(before, square) > exchange(after, square)
    else:
        taker = found[4].removeprefix(" with a ")
        assert chess.piece_name(before.piece_type_at(move.from_square) or 0) == taker
        assert WORTH[taker] < WORTH[found[2]]


def exchange(board: chess.Board, square: int) -> int:
    """The most that the side to move gains by legal captures on one square."""
    best = 0
    for move in board.generate_legal_moves(to_mask=chess.BB_SQUARES[square]):
        taken = worth(board, square)
        board.push(move)
        best = max(best, taken - exchange(board, square))
        board.pop()
    return best


def check_deed(
    start: chess.Board, side: bool, line: list[chess.Board], ply: int, deed: str
) -> None:
    """`line[ply]` is the position after the last move that the sentence names."""
    before, after = line[ply - 1], line[ply]
    move = after.peek()
    attacked = after.attacks(move.to_square)
    named = [
        enemy(after, it)
        for it in re.findall(PIECE, deed)
        if not deed.startswith("takes")
    ]
    verb = deed.split()[0]
    if verb == "wins":
        won, _, given = deed.removeprefix("wins ").partition(" for ")
        said: Counter[str] = Counter()
        for sign, words in [(1, won), (-1, given)]:
            for count, name in re.findall(
                r"\b(a|\d) (pawn|knight|bishop|rook|queen)", words
            ):
                said[name] += sign * (1 if count == "a" else int(count))
        said.update(lead(start, side))
        assert all(lead(after, side)[name] == said[name] for name in WORTH)
        return
    assert before.turn == side
    if verb == "takes":
        check_capture(before, after, deed)
    elif verb == "promotes":
        assert move.promotion
    elif verb == "forks":
        assert len(set(named)) == 2 and all(square in attacked for square in named)
    elif verb == "skewers":
        assert move.to_square in sees_through(after, *named)
        assert worth(after, named[0]) >= worth(after, named[1])
    elif verb in ("pins", "attacks"):
        pinners = sees_through(after, *named)
        assert named[0] in attacked and worth(after, named[0]) < worth(after, named[1])
        assert move.to_square in pinners if verb == "pins" else pinners
    elif verb == "uncovers":
        new = after.attackers(side, named[0]) - before.attackers(side, named[0])
        assert any(
            move.from_square in chess.SquareSet(chess.between(it, named[0]))
            for it in new
        )
    else:
        assert verb == "traps" and named[0] in attacked
        for escape in after.generate_legal_moves(chess.BB_SQUARES[named[0]]):
            fled = after.copy()
            fled.push(escape)
            taken = (
                worth(after, escape.to_square)
                if after.piece_at(escape.to_square)
                else 0
            )
            assert exchange(fled, escape.to_square) > taken
    # A tactic is named only if the line comes out ahead.
    balance = [
        sum(WORTH[name] * count for name, count in lead(it, side).items())
        for it in line
    ]
    assert max(balance[ply:]) > balance[0]


def play(board: chess.Board, moves: list[str]) -> list[chess.Board]:
    line = [board]
    for move in moves:
        line.append(line[-1].copy(stack=False))
        line[-1].push_uci(move)
    return line


def check(
    game: chess.Board, move: str, better: list[str], reply: list[str], text: str
) -> None:
    start = game.copy(stack=False)
    is_missed = text.startswith("Misses")
    line, first = (
        (play(start, better), 0) if is_missed else (play(start, [move, *reply]), 1)
    )
    sans = [board.san(after.peek()) for board, after in pairwise(line)]
    if found := re.fullmatch(r"\w+ mate (?:by|in (\d+), starting with) (\S+)\.", text):
        assert (
            sans[first] == found[2]
            and line[first + 2 * int(found[1] or 1) - 1].is_checkmate()
        )
    elif found := re.fullmatch(r"(?:Allows|Misses) (.+?), which (.+)\.", text):
        end = first + len(found[1].split())
        assert found[1].split() == sans[first:end]
        check_deed(start, start.turn == is_missed, line, end, found[2])
    elif found := re.fullmatch(r"Ends the game in a draw by (.+)\.", text):
        ended = game.copy()
        ended.push_uci(move)
        rules = {
            "stalemate": ended.is_stalemate(),
            "insufficient material": ended.is_insufficient_material(),
            "threefold repetition": ended.is_repetition(),
            "fifty-move rule": ended.is_fifty_moves(),
        }
        assert rules[found[1]]
    elif found := re.fullmatch(r"Turns a (\w+) ending into a (\w+) one\.", text):
        results = ["lost", "drawn", "won"]
        assert results.index(found[1]) - 1 == exact(line[0])
        assert results.index(found[2]) - 1 == -exact(line[1])
    else:
        found = re.fullmatch(r"(\S+) was better(?:; the best reply is (\S+))?\.", text)
        assert found and start.parse_san(found[1]) == start.parse_uci(better[0])
        assert found[2] == (sans[1] if reply else None)


def exact(board: chess.Board) -> int:
    with chess.syzygy.open_tablebase(sys.argv[2]) as tables:
        return int(tables.probe_wdl(board) / 2)


def main() -> None:
    kinds: Counter[str] = Counter()
    wrong = []
    with open(sys.argv[1], encoding="utf-8") as stream:
        for game in map(json.loads, stream):
            board, found = chess.Board(game["positions"][0]["fen"]), game["positions"]
            for ply, move in enumerate(game["moves"]):
                said = game["review"]["moves"][ply]
                assert ("why" in said) == (
                    said["judgement"] not in ("excellent", "good")
                )
                if "why" in said:
                    try:
                        check(
                            board,
                            move,
                            found[ply]["pv"],
                            found[ply + 1]["pv"],
                            said["why"],
                        )
                    except (AssertionError, KeyError):
                        wrong.append(f"{board.fen()} {move}: {said['why']}")
                    kinds[f"{said['judgement']} {said['kind']}"] += 1
                board.push_uci(move)
    assert not wrong, "\n".join(wrong)
    print(json.dumps(kinds))


if __name__ == "__main__":
    main()
