"""Checks each sentence against the board. Usage: check_reasons.py ANALYSIS.jsonl TABLES"""

import json
import re
import sys
from collections import Counter
from itertools import pairwise, permutations

import chess
import chess.syzygy

WORTH = {"pawn": 1, "knight": 3, "bishop": 3, "rook": 5, "queen": 9, "king": 100}
PIECE = r"the (king|\w+ on [a-h][1-8])"
VERBS = {
    "fork": "forks",
    "pin": "attacks",
    "skewer": "skewers",
    "discovered attack": "uncovers",
    "trap": "traps",
}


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


def promoted(move: chess.Move) -> int:
    return WORTH[chess.piece_name(move.promotion)] - 1 if move.promotion else 0


def exchange(board: chess.Board, square: int) -> int:
    """The most that the side to move gains by legal captures on one square."""
    best = 0
    for move in board.generate_legal_moves(to_mask=chess.BB_SQUARES[square]):
        prize = worth(board, square) + promoted(move)
        board.push(move)
        best = max(best, prize - exchange(board, square))
        board.pop()
    return best


def holds(verb: str, before: chess.Board, after: chess.Board, named: list[int]) -> bool:
    """Whether the move between two positions does that to the pieces on some squares."""
    move, side = after.peek(), before.turn
    attacked = after.attacks(move.to_square)
    if verb == "forks":
        return len(set(named)) == 2 and all(square in attacked for square in named)
    if verb == "skewers":
        is_greater = worth(after, named[0]) >= worth(after, named[1])
        return is_greater and move.to_square in sees_through(after, *named)
    if verb in ("pins", "attacks"):
        pinners = sees_through(after, *named)
        return (
            named[0] in attacked
            and worth(after, named[0]) < worth(after, named[1])
            and (move.to_square in pinners if verb == "pins" else bool(pinners))
        )
    if verb == "removes":
        guards = before.attackers(not side, named[0])
        return before.is_capture(move) and move.to_square in guards
    if verb == "uncovers":
        new = after.attackers(side, named[0]) - before.attackers(side, named[0])
        return any(
            move.from_square in chess.SquareSet(chess.between(it, named[0]))
            for it in new
        )
    assert verb == "traps"
    for escape in after.generate_legal_moves(chess.BB_SQUARES[named[0]]):
        fled = after.copy()
        fled.push(escape)
        if exchange(fled, escape.to_square) <= taken(after, escape):
            return False
    return named[0] in attacked


def taken(board: chess.Board, move: chess.Move) -> int:
    is_plain = board.is_capture(move) and not board.is_en_passant(move)
    return worth(board, move.to_square) if is_plain else int(board.is_capture(move))


def balance(board: chess.Board, side: bool) -> int:
    return sum(WORTH[name] * count for name, count in lead(board, side).items())


def wins(start: chess.Board, end: chess.Board, side: bool, words: str) -> bool:
    if words == "material":
        return balance(end, side) > balance(start, side)
    if words == "the exchange":
        minors = ["bishop", "knight"]
        return any(wins(start, end, side, f"a rook for a {it}") for it in minors)
    won, _, given = words.partition(" for ")
    said = lead(start, side)
    for sign, part in [(1, won), (-1, given)]:
        for count, name in re.findall(
            r"\b(a|the|\d) (pawn|knight|bishop|rook|queen)", part
        ):
            said[name] += sign * (int(count) if count.isdigit() else 1)
    return all(lead(end, side)[name] == said[name] for name in WORTH)


def can_mate(board: chess.Board) -> bool:
    return any(board.san(move).endswith("#") for move in board.legal_moves)


def check_deed(line: list[chess.Board], first: int, deed: str) -> None:
    """The move that does it, or starts it, is played in `line[first]`."""
    before, after = line[first : first + 2]
    move, side, later = after.peek(), before.turn, line[first + 1 :]
    # Nothing is named unless the line comes out ahead.
    assert max(balance(it, side) for it in later) > balance(line[0], side)
    if found := re.fullmatch(r"wins the (\w+) on (..)", deed):
        assert chess.square_name(move.to_square) == found[2]
        victim = chess.Piece(chess.PIECE_NAMES.index(found[1]), not side)
        assert before.piece_at(move.to_square) == victim
        assert WORTH[found[1]] + promoted(move) > exchange(after, move.to_square)
    elif deed == "wins material by threatening mate":
        assert not after.is_check() and can_mate(play(after, ["0000"])[1])
    elif found := re.fullmatch(r"wins (.+?)(?: by a (.+))?", deed):
        assert any(wins(line[0], it, side, found[1]) for it in later) or wins(
            before, later[1], side, found[1]
        )
        assert not found[2] or any(
            holds(VERBS[found[2]], line[ply], line[ply + 1], list(pair))
            for ply in range(first, min(first + 5, len(line) - 1), 2)
            for pair in permutations(
                chess.SquareSet(line[ply + 1].occupied_co[not side]), 2
            )
        )
    elif deed == "promotes a pawn":
        assert move.promotion
    elif deed == "leads to promotion":
        assert any(it.peek().promotion for it in later[::2])
    else:
        named = [enemy(after, it) for it in re.findall(PIECE, deed)]
        assert holds(deed.split()[0], before, after, named)


def can_be_won(board: chess.Board, piece: str) -> bool:
    """Whether the side to move gains by taking the "rook on c1"."""
    name, square = piece.split(" on ")
    target = chess.parse_square(square)
    victim = chess.Piece(chess.PIECE_NAMES.index(name), not board.turn)
    return board.piece_at(target) == victim and exchange(board, target) > 0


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
    is_allowed = text.startswith(("Allows", "Hangs", "Gives", "Turns"))
    line, first = (
        (play(start, [move, *reply]), 1) if is_allowed else (play(start, better), 0)
    )
    sans = [board.san(after.peek()) for board, after in pairwise(line)]
    if found := re.fullmatch(r"Stops mate by (\S+)\.", text):
        passed, played = play(start, ["0000"])[1], play(start, [move])[1]
        passed.push_san(found[1])
        assert passed.is_checkmate()
        assert not can_mate(played)
    elif found := re.fullmatch(r"Saves the (.+)\.", text):
        assert can_be_won(play(start, ["0000"])[1], found[1])
        assert move[:2] == found[1][-2:]
        assert exchange(line[1], line[1].peek().to_square) < 2 + taken(
            start, line[1].peek()
        )
    elif found := re.fullmatch(r"Gives away the (\w+ on ..)( for too little)?\.", text):
        assert can_be_won(line[1], found[1])
    elif found := re.fullmatch(r"Gives up the (\w+) for a (\w+)\.", text):
        capture = line[1].peek()
        assert can_be_won(line[1], f"{found[1]} on {move[2:4]}")
        assert line[2].peek().to_square == capture.to_square
        assert wins(start, line[2], not start.turn, f"a {found[1]} for a {found[2]}")
        assert exchange(line[1], capture.to_square) > taken(start, capture)
    elif found := re.fullmatch(r"Forces mate in (\d+)\.", text):
        assert better[0] == move and line[2 * int(found[1]) - 1].is_checkmate()
    elif found := re.fullmatch(
        r"\w+ mate (?:by|in (\d+), starting with) (\S+)\.", text
    ):
        assert (
            sans[first] == found[2]
            and line[first + 2 * int(found[1] or 1) - 1].is_checkmate()
        )
    elif found := re.fullmatch(r"Misses the recapture (\S+)\.", text):
        earlier = game.copy()
        last, answer = earlier.pop(), line[1].peek()
        assert earlier.is_capture(last) and found[1] == sans[0]
        assert last.to_square == answer.to_square != chess.parse_square(move[2:4])
    elif found := re.fullmatch(r"Hangs (.+)\.", text):
        check_deed(line, first, f"wins {found[1]}")
    elif found := re.fullmatch(r"(?:Allows|Misses) (\S+), which (.+)\.", text):
        assert found[1] == sans[first]
        check_deed(line, first, found[2])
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
        assert better[0] == move
        check_deed(line, first, text[0].lower() + text[1:-1])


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
                assert ("kind" in said) == (
                    said["judgement"] not in ("excellent", "good")
                )
                if "kind" in said:
                    assert ("why" in said) == (said["kind"] != "other")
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
                kind = said.get("kind", "reason" if "why" in said else "none")
                kinds[f"{said['judgement']} {kind}"] += 1
                board.push_uci(move)
    assert not wrong, "\n".join(wrong)
    print(json.dumps(kinds))


if __name__ == "__main__":
    main()
