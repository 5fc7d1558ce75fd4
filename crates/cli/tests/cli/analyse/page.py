"""Uses the page in Chromium as a reader would. Usage: page.py PAGE PGN..."""

import shutil
import sys
from pathlib import Path

import chess.pgn
from playwright.sync_api import Page, expect, sync_playwright

PIECES = "[...document.querySelectorAll('.piece')].map(it => it.dataset.at).join(' ')"


def read_games(paths: list[str]) -> list[chess.pgn.Game]:
    games = []
    for path in paths:
        with open(path, encoding="utf-8") as stream:
            while (game := chess.pgn.read_game(stream)) is not None:
                games.append(game)
    return games


def assert_board(page: Page, board: chess.Board) -> None:
    shown = page.evaluate(PIECES).split()
    pieces = board.piece_map().items()
    expected = {chess.square_name(square) + piece.symbol() for square, piece in pieces}
    assert sorted(shown) == sorted(expected), board.fen()


def open_game(page: Page, number: int) -> None:
    page.get_by_text("All games").click()
    page.locator(".games tbody td:first-child").nth(number - 1).click()
    page.wait_for_selector(".board")


def check_index(page: Page, games: list[chess.pgn.Game]) -> None:
    expect(page.locator(".games tbody tr")).to_have_count(len(games))
    expect(page.locator(".players")).to_contain_text(games[1].headers["White"])
    page.get_by_role("searchbox").fill("morphy")
    expect(page.locator("tbody tr")).to_have_count(2)
    page.get_by_role("searchbox").fill("")
    page.locator(".games").get_by_role("link", name="Paul Morphy").click()


def check_keys(page: Page, game: chess.pgn.Game) -> None:
    assert_board(page, game.board())
    for node in game.mainline():
        page.keyboard.press("ArrowRight")
        assert_board(page, node.board())
    page.keyboard.press("ArrowRight")
    assert_board(page, game.end().board())
    page.keyboard.press("ArrowLeft")
    assert_board(page, (game.end().parent or game).board())
    page.keyboard.press("Home")
    assert_board(page, game.board())


def check_clicks(page: Page, game: chess.pgn.Game) -> None:
    boards = [game.board(), *(node.board() for node in game.mainline())]
    page.locator(".graph").click()
    assert_board(page, boards[2])
    page.locator(".board").click()
    assert_board(page, boards[3])
    page.get_by_label("Back").click()
    assert_board(page, boards[2])
    page.locator(".moves button").first.click()
    expect(page.locator("blockquote")).to_have_text("<b>bold</b>")
    expect(page.locator(".bottom time")).to_have_text("01:00")
    page.get_by_label("Flip").click()
    expect(page.locator(".top bdi")).to_have_text(game.headers["White"])
    expect(page.locator(".bottom bdi")).to_have_text(game.headers["Black"])

    page.locator(".counts .blunder").first.click()
    expect(page.locator(".verdict h2")).to_contain_text("g4?? is a blunder")
    expect(page.locator(".arrow")).to_have_count(1)
    better = page.locator(".verdict .line button").first
    boards[2].push_san(better.inner_text().split()[-1])
    better.click()
    assert_board(page, boards[2])
    page.keyboard.press("Escape")
    assert_board(page, boards[3])
    page.wait_for_url("**#2/3")
    page.reload()
    assert_board(page, boards[3])


def assert_fits(page: Page) -> None:
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def main() -> None:
    path, games = Path(sys.argv[1]), read_games(sys.argv[2:])
    chromium = shutil.which("chromium")
    assert chromium, "chromium is not on the PATH"
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        trouble: list[object] = []
        requests: set[str] = set()
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("console", lambda message: trouble.append(message))
        page.on("dialog", lambda dialog: trouble.append(dialog))
        page.on("request", lambda request: requests.add(request.url))
        page.goto(path.as_uri())
        check_index(page, games)
        for number, game in enumerate(games, 1):
            open_game(page, number)
            check_keys(page, game)

        page.set_viewport_size({"width": 340, "height": 700})
        open_game(page, 2)
        check_clicks(page, games[1])
        assert_fits(page)
        page.get_by_text("All games").click()
        page.wait_for_selector(".games")
        assert_fits(page)

        # What a kill in the middle of the second game leaves.
        text = path.read_text(encoding="utf-8")
        path.write_text(text[: text.index("bold\\u003c")], encoding="utf-8")
        page.reload()
        expect(page.locator("h1")).to_have_text("1 game (the analysis did not finish)")
        page.goto(path.as_uri())
        check_keys(page, games[0])
        assert not trouble, trouble
        assert requests == {path.as_uri()}, requests


if __name__ == "__main__":
    main()
