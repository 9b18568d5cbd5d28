"""The server killed outright in the middle of its work."""

import random
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from itertools import count, cycle

from tests.faults.clients import CUT_OFF, Client, assert_no_traceback, fill, value
from tests.faults.seed import PLAYERS, START
from tests.faults.sizes import size
from tests.faults.writers import UNANSWERED, Journal

KILLS = size(6, 50)
SESSIONS = size(1000, 3000)


class Killer:
    """Each kind of work kills the site at a random moment, and returns whether that cut a request off."""

    def __init__(self, site):
        self.site, self.rng, self.numbers, self.seconds = site, random.Random(3), count(1), {}
        self.journal = Journal([Client(site, **keys) for keys in fill(site, SESSIONS, organizers=4)])
        self.client = self.journal.clients[0]

    def saves(self):
        before = self.journal.fates[UNANSWERED]
        with self.journal.writing(100):
            time.sleep(self.rng.uniform(0.2, 1))
            self.site.kill()
        self._restart()
        return self.journal.fates[UNANSWERED] > before

    def imports(self):
        game = f"Game {next(self.numbers)}"
        lines = [
            f"{session},{START + timedelta(hours=session)},{game},{player},{self.rng.randrange(100)}\n"
            for session in range(SESSIONS)
            for player in self.rng.sample(PLAYERS, 3)
        ]
        draft = self.client.upload("".join(["session,played_at,game,player,score\n", *lines]))
        cut_off = self._interrupt("imports", f"{draft}confirm/", {}, 200)
        seats = "matches_score c JOIN matches_session s ON s.id = c.session_id JOIN matches_game g ON g.id = s.game_id"
        stored = (
            value(self.site, f"SELECT COUNT(*) FROM matches_game WHERE name = '{game}'"),
            value(self.site, f"SELECT COUNT(*) FROM {seats} WHERE g.name = '{game}'"),
        )
        assert stored == (1, len(lines)) or (cut_off and stored == (0, 0))
        tables = "transfer_import", "matches_game WHERE name LIKE 'Game %'", "core_entry WHERE subject = 'import'"
        assert len({value(self.site, f"SELECT COUNT(*) FROM {table}") for table in tables}) == 1  # First to last row.
        return cut_off

    def replays(self):
        """A new K re-rates the whole history."""
        k = 10 + next(self.numbers) / 4
        cut_off = self._interrupt("replays", "/manage/ratings/", {"system": "elo", "k": k}, 302)
        assert cut_off or str(k) in value(self.site, "SELECT CAST(parameters AS TEXT) FROM ratings_rules")
        return cut_off

    def _interrupt(self, kind, path, form, status):
        """The first request of a kind is left to finish, which tells how long they take."""
        with ThreadPoolExecutor(1) as pool:
            started, request = time.monotonic(), pool.submit(self.client.post, path, form)
            if kind in self.seconds:
                time.sleep(self.rng.uniform(0.1, 1) * self.seconds[kind])
                self.site.kill()
        if not (cut_off := isinstance(request.exception(), CUT_OFF)):
            assert request.result().status_code == status
            self.seconds[kind] = min(time.monotonic() - started, self.seconds.get(kind, 60))
        if not self.site.process:
            self._restart()
        return cut_off

    def _restart(self):
        self.site.start()
        self.journal.resend()
        self.journal.check(self.site)


def test_kills_lose_nothing(site, report):
    killer, landed = Killer(site), Counter()
    for _, work in zip(range(KILLS), cycle([killer.saves, killer.imports, killer.replays])):
        assert any(work() for _ in range(8)), "No kill landed in the middle of a request."
        landed[work.__name__] += 1
    report(**landed, **killer.journal.fates)
    assert_no_traceback(site)
