"""A strong, deterministic chess engine, game review and a fast PGN reader."""

from collections.abc import Callable, Iterable, Sequence
from os import PathLike
from typing import Literal, Protocol, TypeAlias, final

import numpy as np
from numpy.typing import NDArray

__all__ = [
    "Engine",
    "EngineError",
    "Error",
    "Game",
    "GameReader",
    "Line",
    "MoveError",
    "MoveReview",
    "NetworkError",
    "Node",
    "PgnError",
    "PositionError",
    "Review",
    "Score",
    "SearchResult",
    "Threat",
    "diagram",
    "present",
    "read_games",
]

class _Board(Protocol):
    """A `chess.Board`."""

    def root(self) -> _Board: ...

class _ChessGame(Protocol):
    """A `chess.pgn.Game`."""

    def mainline_moves(self) -> object: ...

class _Uci(Protocol):
    """A `chess.Move`."""

    def uci(self) -> str: ...

class _File(Protocol):
    def read(self, size: int, /) -> str | bytes: ...

_Path: TypeAlias = str | PathLike[str]
_AnyGame: TypeAlias = str | Game | _ChessGame | _File

class Error(Exception): ...
class PositionError(Error): ...
class MoveError(Error): ...
class PgnError(Error): ...
class NetworkError(Error): ...
class EngineError(Error): ...

@final
class Score:
    """Centipawns, a mate, or a win or loss that endgame tables prove. A better score is greater."""

    @property
    def cp(self) -> int | None: ...
    @property
    def mate(self) -> int | None:
        """The moves to a mate; negative if the side is mated.

        It is 0 for either side of a mate on the board. The winner's score is the greater.
        """

    @property
    def table(self) -> Literal["win", "loss"] | None:
        """The result, if endgame tables prove it. Then `cp` and `mate` are None."""

    def __neg__(self) -> Score: ...
    def __lt__(self, other: Score, /) -> bool: ...
    def __le__(self, other: Score, /) -> bool: ...
    def __gt__(self, other: Score, /) -> bool: ...
    def __ge__(self, other: Score, /) -> bool: ...

@final
class Line:
    @property
    def score(self) -> Score: ...
    @property
    def wdl(self) -> tuple[int, int, int]:
        """Win, draw and loss, per mille."""

    @property
    def pv(self) -> list[str]: ...
    @property
    def san(self) -> str:
        """The same moves with their numbers, such as `12... Nf6 13. O-O`."""

@final
class SearchResult:
    """Scores are for the side to move."""

    @property
    def best(self) -> str | None:
        """In UCI form, as all moves are. `None` if no move is legal."""

    @property
    def pv(self) -> list[str]: ...
    @property
    def score(self) -> Score: ...
    @property
    def wdl(self) -> tuple[int, int, int]: ...
    @property
    def lines(self) -> list[Line]:
        """As many as `multipv` asked for, the chosen move's first."""

    @property
    def static_score(self) -> Score:
        """The position's value with no search."""

    @property
    def depth(self) -> int: ...
    @property
    def nodes(self) -> int: ...
    @property
    def seconds(self) -> float: ...
    @property
    def source(self) -> Literal["search", "table"]:
        """`table` if endgame tables prove the result."""

@final
class Threat:
    @property
    def line(self) -> Line:
        """The opponent's line after a pass, with their score."""

    @property
    def text(self) -> str:
        """A sentence, such as `Threatens mate by Qxf7#.`"""

@final
class Game:
    """A legal game. It prints as PGN, with its comments and variations."""

    @property
    def number(self) -> int:
        """In its input, from 1."""

    @property
    def tags(self) -> dict[str, str]: ...
    @property
    def moves(self) -> list[str]: ...
    @property
    def san(self) -> list[str]: ...
    @property
    def fens(self) -> list[str]:
        """Each position of the main line, from the start."""

    @property
    def result(self) -> Literal["1-0", "0-1", "1/2-1/2", "*"]: ...
    @property
    def chess960(self) -> bool: ...
    def walk(self) -> list[Node]:
        """Every move of the tree, in the order of PGN."""

@final
class Node:
    """A move of a game or of one of its variations."""

    @property
    def path(self) -> list[tuple[int, int]]:
        """The way to its line, as pairs of a move's index and which variation."""

    @property
    def moves(self) -> list[str]:
        """Every move from the game's start up to and including this one."""

    @property
    def san(self) -> str:
        """This one with its number."""

    @property
    def fen(self) -> str:
        """The position after it."""

    @property
    def nags(self) -> list[int]: ...
    @property
    def comments(self) -> list[str]: ...
    @property
    def introduction(self) -> list[str]:
        """The comments ahead of it, if it starts a line."""

@final
class GameReader:
    def __iter__(self) -> GameReader: ...
    def __next__(self) -> Game: ...

@final
class MoveReview:
    """Scores are for the side that moved."""

    @property
    def ply(self) -> int:
        """From 1."""

    @property
    def colour(self) -> Literal["white", "black"]: ...
    @property
    def fen(self) -> str:
        """The position before the move."""

    @property
    def san(self) -> str: ...
    @property
    def judgement(
        self,
    ) -> Literal["excellent", "good", "inaccuracy", "mistake", "blunder"]: ...
    @property
    def before(self) -> Score: ...
    @property
    def after(self) -> Score: ...
    @property
    def win_percent_loss(self) -> float: ...
    @property
    def better(self) -> Line | None:
        """What to play instead of an error."""

    @property
    def refutation(self) -> Line | None:
        """How an error is punished, with the score for the opponent."""

    @property
    def why(self) -> str | None:
        """Why it is an error, or what it wins or saves, where there is something to say."""

    @property
    def remarks(self) -> list[str]: ...

@final
class Review:
    @property
    def game(self) -> Game: ...
    @property
    def moves(self) -> list[MoveReview]: ...
    @property
    def variations(self) -> list[MoveReview]:
        """The moves of the variations, in the order of PGN, if they were reviewed."""

    @property
    def holes(self) -> list[tuple[str, MoveReview]]:
        """The errors among all of them, the worst first, each with the line that ends in it."""

    @property
    def accuracy(self) -> tuple[float | None, float | None]:
        """White's and Black's, from 0 to 100."""

@final
class Engine:
    """It remembers its searches until it is cleared."""

    def __new__(
        cls,
        network: _Path | None = None,
        *,
        hash: int = 16,
        threads: int = 1,
        syzygy: Sequence[_Path] = ...,
        elo: int | None = None,
        seed: int | None = None,
    ) -> Engine:
        """`network` is a file, or a name such as `sf19`. `hash` is in MiB.

        `elo`, held within 600 to 3,400, weakens `search`, and `seed` makes that repeatable.
        """

    def search(
        self,
        position: str | _Board,
        *,
        moves: Iterable[str | _Uci] | None = None,
        chess960: bool = False,
        nodes: int | None = None,
        depth: int | None = None,
        seconds: float | None = None,
        clock: tuple[float, float] | None = None,
        increment: tuple[float, float] = ...,
        moves_to_go: int | None = None,
        multipv: int = 1,
        among: Iterable[str | _Uci] | None = None,
    ) -> SearchResult:
        """Searches a FEN or a board, after any `moves`, until the first limit is reached.

        `clock` and `increment` are White's and Black's, in seconds.
        """

    def evaluate(self, positions: Iterable[str | _Board]) -> NDArray[np.int32]:
        """The static value of each position, in centipawns for the side to move.

        A stalemate is 0, and a checkmate -32767, as in EPD.
        """

    def judge(
        self,
        position: str | _Board,
        mv: str | _Uci,
        /,
        *,
        moves: Iterable[str | _Uci] | None = None,
        chess960: bool = False,
        nodes: int | None = None,
    ) -> MoveReview:
        """Judges one move by the rules of a review, after any `moves`."""

    def threat(
        self,
        position: str | _Board,
        *,
        moves: Iterable[str | _Uci] | None = None,
        chess960: bool = False,
        nodes: int | None = None,
    ) -> Threat | None:
        """The mate or the material that the opponent would get if they could move."""

    def review(
        self,
        games: _AnyGame | Iterable[_AnyGame],
        *,
        nodes: int | None = None,
        seconds: float | None = None,
        multipv: int | None = None,
        jobs: int | None = None,
        variations: bool = False,
    ) -> list[Review]:
        """Judges every move. `nodes` is the mean for each position: 48,000 unless given.

        `seconds` gives each game so long instead. The results then differ from run to run.
        """

    def clear(self) -> None: ...
    def signature(self, depth: int = ...) -> int:
        """The nodes that `kibitzer bench` counts. They are the same on every machine."""

def diagram(
    position: str | _Board,
    *,
    moves: Iterable[str | _Uci] | None = None,
    chess960: bool = False,
    flip: bool = False,
    svg: bool = False,
    arrows: Sequence[tuple[str, str, Literal["green", "red", "blue"]]] = ...,
) -> str:
    """A board with its last move, as text or as SVG.

    The SVG has the `arrows`, such as `("e2", "e4", "green")`. One that goes nowhere is a mark.
    """

def read_games(
    source: _Path | _File,
    *,
    encoding: str | None = None,
    language: str | None = None,
    on_error: Callable[[PgnError], object] | None = None,
) -> GameReader:
    """Reads PGN, which may be gzip or Zstandard.

    A mistake raises `PgnError`, or else is handed to `on_error`. The game follows if
    any of it can be played.
    """

def present(
    reviews: Sequence[Review], format: Literal["text", "html", "pgn", "csv", "jsonl"]
) -> str:
    """Reviews as the command line writes them."""
