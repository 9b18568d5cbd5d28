"""Times every page, API call and command through the real server, on clubs of several sizes.

python -m benchmarks.speed [--sessions 1000 10000 100000] [--databases sqlite postgresql] [--seed 1]
"""

import argparse
import gzip
import json
import random
import re
import secrets
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from http.client import HTTPConnection
from itertools import count
from pathlib import Path
from statistics import median
from typing import Any
from urllib.parse import urlencode

import psutil
from openskill.models import PlackettLuce

from benchmarks import clubs
from benchmarks.servers import HOST, Postgres, Site, free_port

REPEATS, PATIENCE = 21, 3
"""Each request is timed this many times, or for this many seconds."""

CSRF = "b" * 32
OPENED = re.compile(r'name="opened" value="([^"]*)"')
Timings = Iterator[tuple[str, float]]

FURNISH = """
import json
from django.test import Client
from players.models import Member, Player, Token
from tests.site_map import ACTION, SITE, furnish
member = Member.objects.create_superuser("organizer", player=Player.find("Player 0"))
gaps, client = furnish(member), Client()
client.force_login(member, "django.contrib.auth.backends.ModelBackend")
pages = {each.path: each.path.format(**gaps) for each in SITE if each.kind != ACTION}
print(json.dumps([client.cookies["sessionid"].value, Token.issue(member, "speed"), gaps, pages], default=str))
"""


class Browser:
    """One kept-alive connection that accepts gzip."""

    def __init__(self, port: int, **headers: str) -> None:
        self.connection = HTTPConnection(HOST, port, timeout=600)
        self.headers = {"Accept-Encoding": "gzip", **headers}

    def send(self, path: str, method: str = "GET", body: str | None = None, **headers: str) -> bytes:
        self.connection.request(method, path, body, self.headers | headers)
        response = self.connection.getresponse()
        content = response.read()
        if response.status >= 400 or "/accounts/login/" in response.getheader("Location", ""):
            raise RuntimeError(f"{method} {path}: {response.status} {content[:300]!r}")
        return content

    def form(self, path: str, values: dict[str, Any]) -> bytes:
        return self.send(path, "POST", urlencode(values), **{"Content-Type": "application/x-www-form-urlencoded"})

    def api(self, method: str, path: str, body: object = None) -> Any:
        content = self.send(f"/api/v1/{path}", method, json.dumps(body) if body else None)
        return json.loads(_unzipped(content) or "null")


def _unzipped(content: bytes) -> bytes:
    return gzip.decompress(content) if content.startswith(b"\x1f\x8b") else content


def timed(action: Callable[[], object], repeats: int = REPEATS, prepare: Callable[[], None] = lambda: None) -> float:
    """The median, in milliseconds."""
    times: list[float] = []
    while len(times) < repeats and sum(times) < PATIENCE:
        prepare()
        started = time.perf_counter()
        action()
        times.append(time.perf_counter() - started)
    return 1000 * median(times)


def floor() -> float:
    port = free_port()
    with subprocess.Popen([sys.executable, "-m", "benchmarks.floor", str(port)], stderr=subprocess.DEVNULL) as server:
        try:
            for _ in range(100):
                with suppress(ConnectionError):
                    browser = Browser(port)
                    return timed(lambda: browser.send("/"), 200)  # noqa: B023
                time.sleep(0.1)
            raise RuntimeError("The bare view did not start.")
        finally:
            server.kill()


def openskill_replay(sessions: int, seed: int) -> float:
    """The overall ladder and that of the oldest session's game, in memory."""
    played, model = list(clubs.history(sessions, seed)), PlackettLuce()

    def replay() -> None:
        for ladder in (played, [session for session in played if session[2] == played[0][2]]):
            ratings: dict[int, Any] = defaultdict(model.rating)
            for *_, scores in ladder:
                rated = model.rate([[ratings[player]] for player in scores], scores=list(scores.values()))
                ratings.update(zip(scores, (team[0] for team in rated)))

    return timed(replay, 1)


def reads(browser: Browser, pages: dict[str, str], gaps: dict[str, Any]) -> Timings:
    htmx = {"HX-Request": "true"}
    yield "the forecast's first catching up", timed(lambda: browser.send("/odds/upsets/"), 1)
    for label, path in pages.items():
        yield f"GET {label}", timed(lambda: browser.send(path))  # noqa: B023
    plans = count()  # A plan is kept by its address, so each request gets a new one.
    forty = urlencode({"mode": "similar", "players": range(1, 31 if gaps["crowd"] < 40 else 41)}, doseq=True)
    for label, path in {
        "calculator update": "/calculator/?k=40&d=400&w=1&n=4" + "&rating=1100&score=3&rating=900&score=2" * 2,
        "leaderboard search": "/leaderboard/?q=player+1",
        "plan for 40 (30 in the smallest club)": f"/plan/?{forty}&plan={{}}",
        "backtest's answer": "/manage/backtest/",
    }.items():
        yield label, timed(lambda: browser.send(path.format(next(plans)), **htmx))  # noqa: B023
    yield "preview of other rating settings", timed(lambda: browser.send("/manage/ratings/?k=20&preview"))
    for path in (
        "players",
        "players/{player}",
        "games",
        "games/{game}",
        "sessions",
        "sessions/{session}",
        "leaderboard",
    ):
        yield f"API GET {path}", timed(lambda: browser.api("GET", path.format(**gaps)))  # noqa: B023
    table = {"players": [{"rating": 1000, "score": score} for score in (3, 2, 1)]}
    yield "API POST calculate", timed(lambda: browser.api("POST", "calculate", table))


def writes(browser: Browser) -> Timings:
    numbers, made = count(1), []

    def typed() -> dict[str, Any]:
        seats = {f"seats-{n}-player": f"Player {n}" for n in range(4)}
        scores = {f"seats-{n}-score": next(numbers) * 7 % 90 for n in range(4)}
        return {"game": "Game 0", "token": secrets.token_hex(8), **seats, **scores}

    def details() -> dict[str, Any]:
        dice = random.Random(next(numbers))
        seats = [
            {"score": "", "played_as": name, "parts": json.dumps(clubs.parts(70, dice))} for name in clubs.FACTIONS[:4]
        ]
        values = {f"seats-{n}-{name}": value for n, seat in enumerate(seats) for name, value in seat.items()}
        return values | {"seats-0-first": "on", "variant": "Map 1", "expansions": "Frost"}

    def body() -> dict[str, Any]:
        return {
            "game": "Game 0",
            "scores": [{"player": f"Player {n}", "score": next(numbers) * 7 % 90} for n in range(4)],
        }

    def correct(session: int, repeats: int = REPEATS, **values: str) -> float:
        path, opened = f"/sessions/{session}/edit/", {"accepted": "parts"}  # New scores drop the old parts.

        def open_form() -> None:
            opened["opened"] = OPENED.findall(_unzipped(browser.send(path)).decode())[0]

        return timed(lambda: browser.form(path, typed() | opened | values), repeats, open_form)

    yield "preview in the logging form", timed(lambda: browser.form("/sessions/new/preview/", typed()))
    yield "save a new session", timed(lambda: browser.form("/sessions/new/", typed()))
    yield "save a new session with details", timed(lambda: browser.form("/sessions/new/", typed() | details()))
    yield "API POST sessions", timed(lambda: made.append(browser.api("POST", "sessions", body())["id"]))
    yield "correct the latest session", correct(made[-1])
    yield "API PUT sessions/{session}", timed(lambda: browser.api("PUT", f"sessions/{made[-1]}", body()))
    yield "API DELETE sessions/{session}", timed(lambda: browser.api("DELETE", f"sessions/{made.pop()}"), len(made))
    for kind in ("players", "games"):
        yield f"API POST {kind}", timed(lambda: browser.api("POST", kind, {"name": f"New {next(numbers)}"}))  # noqa: B023
    game = browser.api("GET", "games?q=Game+0")["items"][0]["id"]
    yield "API PUT games/{game}", timed(lambda: browser.api("PUT", f"games/{game}", {"minutes": next(numbers)}))
    yield "weight the busiest game", timed(lambda: browser.api("PUT", f"games/{game}", {"weight": 0.5}), 1)
    yield "correct the oldest session", correct(1, 3, game=browser.api("GET", "sessions/1")["game"])


def first_visit(browser: Browser, pages: dict[str, str]) -> float:
    """The kilobytes of the heaviest page with all that it loads."""
    sizes = []
    for path in pages.values():
        if (html := _unzipped(page := browser.send(path))).startswith(b"<!DOCTYPE"):
            files = set(re.findall(r'/static/[^"#]+', html.decode()))
            sizes.append(len(page) + sum(len(browser.send(file)) for file in files))
    return max(sizes) / 1000


def commands(site: Site, folder: Path) -> Timings:
    for command in (
        "leaderboard --csv",
        "check_ratings",
        "rebuild_ratings",
        "export_plays {}/out.csv",
        "backtest",
        "backup {}/club.zip",
        "restore --overwrite {}/club.zip",
        "create_token organizer",
        "reset_link organizer",
        "migrate",
    ):
        arguments = [word.format(folder) for word in command.split()]
        yield f"command {arguments[0]}", timed(lambda: site.run(*arguments), 1)  # noqa: B023


def measure(folder: Path, database_url: str, sessions: int, seed: int) -> Timings:
    site = Site(folder / "club", database_url)
    clubs.write_csv(folder / "plays.csv", sessions, seed, details=True)
    site.run("migrate")
    yield "bare Django view", floor()
    yield "command import_plays", timed(lambda: site.run("import_plays", folder / "plays.csv"), 1)
    login, token, gaps, pages = json.loads(site.run("shell", "-v0", "-c", FURNISH))
    with site:
        headers = {
            "Cookie": f"sessionid={login}; csrftoken={CSRF}",
            "X-CSRFToken": CSRF,
            "Authorization": f"Bearer {token}",
        }
        browser = Browser(site.port, **headers)
        yield from reads(browser, pages, gaps | {"crowd": clubs.crowd(sessions)})
        yield "heaviest first visit (KB)", first_visit(browser, pages)
        yield from writes(browser)
        yield "the server's memory afterwards (MB)", psutil.Process(site.pid).memory_info().rss / 1e6
    yield "openskill replays the same two ladders", openskill_replay(sessions, seed)
    yield from commands(site, folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sessions", type=int, nargs="+", default=[1000, 10_000, 100_000])
    parser.add_argument("--databases", nargs="+", choices=["sqlite", "postgresql"], default=["sqlite", "postgresql"])
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    columns: dict[str, dict[str, float]] = {}
    for database in options.databases:
        for sessions in options.sessions:
            with ExitStack() as stack:
                folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
                url = stack.enter_context(Postgres()).create_database() if database == "postgresql" else ""
                print(f"Measuring {sessions:,} sessions on {database}", file=sys.stderr)
                columns[f"{database} {sessions:,}"] = dict(measure(folder, url, sessions, options.seed))
    print("Median milliseconds, and for those under a second the ratio to the bare view.\n")
    print("| |", " | ".join(columns), "|\n|", " --- |" * (len(columns) + 1))
    for label in next(iter(columns.values())):
        print(f"| {label} |", " | ".join(_cell(label, column) for column in columns.values()), "|")


def _cell(label: str, column: dict[str, float]) -> str:
    value = column[label]
    if value >= 1000 or label.endswith("B)"):
        return f"{value:,.0f}"
    return f"{value:.1f} ({value / column['bare Django view']:.0f}×)"


if __name__ == "__main__":
    main()
