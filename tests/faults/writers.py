"""Clients that write at once, to the same sessions, and a journal of what the site told them."""

import json
import random
import re
import secrets
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import timedelta
from threading import Event

from tests.faults.clients import CUT_OFF, Client, assert_ratings_right, rows
from tests.faults.seed import GAMES, PLAYERS, START

SAVED, REFUSED, UNAVAILABLE, UNANSWERED = "saved", "refused", "unavailable", "unanswered"
FATES = {200: SAVED, 201: SAVED, 204: SAVED, 302: SAVED, 404: REFUSED, 409: REFUSED, 503: UNAVAILABLE}
COPIES = {SAVED: {1}, REFUSED: {0}, UNAVAILABLE: {0, 1}, UNANSWERED: {0, 1}}


@dataclass
class Write:
    client: Client
    action: str
    by_api: bool
    session: int | None
    game: str
    time: str
    scores: list
    mark: str = field(default_factory=lambda: secrets.token_hex(8))  # Stored as its notes, and its idempotency key.
    fate: str = UNANSWERED
    answer: str = ""

    @classmethod
    def random(cls, client, rng, action, session=None):
        time = START + timedelta(hours=rng.randrange(300))  # Among the old ones and with ties, so it needs a replay.
        scores = [(name, rng.randrange(100)) for name in rng.sample(PLAYERS, rng.randint(2, 5))]
        return cls(client, action, rng.random() < 0.5, session, rng.choice(GAMES), f"{time:%Y-%m-%d %H:%M}", scores)

    def send(self):
        self.fate = UNANSWERED
        with suppress(*CUT_OFF):
            response = self._to_api() if self.by_api else self._to_page()
            assert response.status_code in FATES, (self, response.status_code, response.text[:2000])
            self.fate, self.answer = FATES[response.status_code], response.text
            if self.action == "added" and self.fate == SAVED:
                self.session = response.json()["id"] if self.by_api else int(response.headers["Location"].split("/")[2])

    def _to_api(self):
        scores = [{"player": name, "score": score} for name, score in self.scores]
        body = {"game": self.game, "played_at": self.time, "notes": self.mark, "scores": scores}
        if self.action == "added":
            return self.client.api("POST", "sessions", body, self.mark)
        return self.client.api("PUT" if self.action == "changed" else "DELETE", f"sessions/{self.session}", body)

    def _to_page(self):
        form = {"game": self.game, "played_at": self.time, "notes": self.mark, "token": self.mark, "rematch": "1"}
        for seat, (name, score) in enumerate(self.scores):
            form |= {f"seats-{seat}-player": name, f"seats-{seat}-score": score}
        page = {"added": "new", "changed": f"{self.session}/edit", "deleted": f"{self.session}/delete"}[self.action]
        if self.action == "changed":
            form["opened"] = "".join(
                re.findall('name="opened" value="([^"]*)"', self.client.get(f"/sessions/{page}/").text)
            )
        return self.client.post(f"/sessions/{page}/", form)


class Journal:
    def __init__(self, clients):
        self.clients, self.writes, self.alive = clients, [], []
        self.rng = random.Random(1)

    @property
    def fates(self):
        return Counter(write.fate for write in self.writes)

    def send(self, write):
        self.writes.append(write)
        write.send()
        return write

    @contextmanager
    def writing(self, each):
        """Every client makes up to `each` writes while the block runs. It gets their futures."""
        over = Event()
        with ThreadPoolExecutor(len(self.clients)) as pool:
            futures = [
                pool.submit(self._work, client, random.Random(self.rng.random()), each, over) for client in self.clients
            ]
            try:
                yield futures
            finally:
                over.set()
        for future in futures:
            future.result()

    def write(self, each):
        with self.writing(each) as futures:
            for future in futures:
                future.result()

    def _work(self, client, rng, count, over):
        for _ in range(count):
            contested = self.alive[-8:]
            action = rng.choices(["added", "changed", "deleted"], [5, 4, 1])[0] if contested else "added"
            write = self.send(Write.random(client, rng, action, None if action == "added" else rng.choice(contested)))
            if write.fate == UNANSWERED or over.wait(0.1 if write.fate == UNAVAILABLE else 0):
                return
            if write.fate == SAVED and action == "added":
                self.alive.append(write.session)
            with suppress(ValueError):
                if action == "deleted":
                    self.alive.remove(write.session)
            if write.fate == SAVED and rng.random() < 0.3:
                self._look(client, rng, write.session)

    def _look(self, client, rng, session):
        page = f"/sessions/{session}/"
        path = rng.choice(["/", "/leaderboard/", "/sessions/", "/players/1/", "/games/1/", page, f"{page}why/"])
        with suppress(*CUT_OFF):
            status = client.get(path).status_code
            assert status != 500, path

    def resend(self):
        """Send the new sessions whose fate is unknown again, as a phone does. None may be stored twice."""
        for write in self.writes:
            if write.action == "added" and write.fate != SAVED:
                write.send()
                assert write.fate == SAVED

    def check(self, site):
        """Each write is in the change log as often as its answer allows, and each session is its last write, whole."""
        marked = {write.mark: write for write in self.writes}
        logged, deletions, latest = Counter(), Counter(), {}
        entries = """SELECT subject_id, action, CAST("after" AS TEXT) FROM core_entry WHERE subject = 'session'"""
        for session, action, after in rows(site, f"{entries} ORDER BY id"):
            if action == "deleted":
                deletions[session] += 1
                latest.pop(session, None)
            else:
                latest[session] = write = marked[json.loads(after)["notes"]]
                logged[write.mark] += 1
        for write in self.writes:
            if write.action != "deleted":
                assert logged[write.mark] in COPIES[write.fate], write
            elif write.fate == SAVED:
                assert deletions[write.session] == 1, write
        assert deletions.keys() <= {write.session for write in self.writes if write.action == "deleted"}

        stored = defaultdict(list)
        for session, notes, game, time, player, score in rows(
            site,
            """SELECT s.id, s.notes, g.name, s.played_at, p.name, c.score
               FROM matches_session s JOIN matches_game g ON g.id = s.game_id
               LEFT JOIN matches_score c ON c.session_id = s.id LEFT JOIN players_player p ON p.id = c.player_id
               WHERE s.notes <> '' ORDER BY c.id""",
        ):
            stored[session].append((notes, game, str(time)[:16], player, score))
        assert stored == {
            session: [(write.mark, write.game, write.time, *score) for score in write.scores]
            for session, write in latest.items()
        }
        assert_ratings_right(site)
