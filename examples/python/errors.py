"""A data frame of one player's errors. Usage: errors.py GAMES.pgn PLAYER"""

import sys

import kibitzer
import pandas as pd

COLUMNS = ["game", "ply", "move", "judgement", "loss", "why", "fen"]


def errors(path: str, player: str, nodes: int = 20_000) -> pd.DataFrame:
    def colours(game: kibitzer.Game) -> list[str]:
        sides = ("White", "Black")
        return [side.lower() for side in sides if game.tags.get(side) == player]

    games = kibitzer.read_games(path, on_error=lambda it: print(it, file=sys.stderr))
    played = (game for game in games if colours(game))
    rows = []
    for review in kibitzer.Engine().review(played, nodes=nodes):
        game = review.game
        rows += [
            (
                game.number,
                it.ply,
                it.san,
                it.judgement,
                it.win_percent_loss,
                it.why,
                it.fen,
            )
            for it in review.moves
            if it.better and it.colour in colours(game)
        ]
    return pd.DataFrame(rows, columns=COLUMNS)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    frame = errors(sys.argv[1], sys.argv[2])
    if frame.empty:
        sys.exit(f"found no error by {sys.argv[2]}")
    print(
        frame.nlargest(10, "loss").drop(columns="fen").round(1).to_string(index=False)
    )
    print(frame.groupby("judgement")["loss"].agg(["count", "mean"]).round(1))
