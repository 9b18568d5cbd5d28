"""Keeping the forecast up to date, on demand and outside the write lock.

A change of results deletes the odds and checkpoints from its moment on, and that is all it costs a save. Each
process keeps a forecast in memory, which is good for as long as its checkpoint exists.
"""

import json
import secrets
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import compress, groupby
from operator import attrgetter
from typing import Any, NamedTuple

from core.moments import ALL_TIME, BEGINNING
from core.queries import insert_rows
from core.writes import write_lock
from matches.records import WIN
from ratings.forecast.constants import Constants
from ratings.forecast.model import Forecast
from ratings.forecast.session import Session
from ratings.models import Checkpoint, Odds, Result
from ratings.queries import Position, rated_results

UPSET = 0.5
"""A session is an upset if its winners had at most this much of an even share of the chances."""

SAVE_EVERY = 2000
SAVE_BEHIND = 200
"""The state is stored this many sessions before the latest, since most corrections come after that."""

KEPT_CHECKPOINTS = 50


class Busy(Exception):
    """Another request is bringing the forecast up to date."""


class Chance(NamedTuple):
    """What the forecast gave a rated side before a session, and whether it won."""

    chance: float
    players: list[int]
    won: bool


@dataclass
class _Memory:
    forecast: Forecast = field(default_factory=Forecast)
    position: Position = (BEGINNING, 0)
    token: str = ""
    unsaved: int = 0  # Sessions learned since the stored state.


_lock = threading.Lock()
_memory = _Memory()


def forget(since: int) -> None:
    for model in Odds, Checkpoint:
        model.objects.filter(at__gte=since).delete()


def rated_sessions(span: range = ALL_TIME) -> Iterator[tuple[int, Session]]:
    """Each rated session's id and what a forecast reads of it, in playing order."""
    rows = rated_results(0, span, "scoring")
    for (pk, *facts), seats in groupby(rows, attrgetter("session", "game", "at", "scoring")):
        players, points, won = [], [], []
        for (_, earned, outcome), side in groupby(seats, attrgetter("side", "points", "outcome")):
            players.append([row.player for row in side])
            points.append(earned)
            won.append(outcome == WIN)
        yield pk, Session._make([*facts, players, points, won])


@contextmanager
def current(patience: float = -1) -> Iterator[Forecast]:
    """The forecast after every rated session, with all odds stored. Raises Busy after `patience` seconds."""
    global _memory
    if not _lock.acquire(timeout=patience):
        raise Busy
    try:
        memory, _memory = _memory, _Memory()  # If catching up fails, the half-taught forecast is dropped.
        if not Checkpoint.objects.filter(pk=memory.token).exists():
            del memory
            memory = _stored()
        _advance(memory)
        _memory = memory
        yield memory.forecast
    finally:
        _lock.release()


def upsets(sessions: Iterable[int]) -> dict[int, bool]:
    """Whether each was an upset, for those whose odds are stored."""
    rows = Odds.objects.filter(pk__in=sessions).values_list("pk", "surprise")
    return {session: surprise <= UPSET for session, surprise in rows}


def biggest_upset(span: range) -> int | None:
    """Of the upsets whose odds are stored, the session whose winners were least likely."""
    found = Odds.objects.during(span).filter(surprise__lte=UPSET).order_by("surprise", "at", "session")
    return found.values_list("session", flat=True).first()


def is_behind() -> bool:
    return _last(Odds.objects) < latest_rated()


def latest_rated(back: int = 0) -> Position:
    """The position of the latest rated session, or of one so many before it. The beginning, if there is none."""
    return _last(Result.objects.filter(seat=0, points__isnull=False), back)


def _last(rows: Any, back: int = 0) -> Position:
    return rows.latest_first().values_list("at", "session")[back:].first() or (BEGINNING, 0)


def _stored() -> _Memory:
    if saved := Checkpoint.objects.exclude(state="").order_by("at", "session").last():
        forecast = Forecast.from_json(json.loads(saved.state))
        if forecast.constants == Constants():
            return _Memory(forecast, (saved.at, saved.session), saved.token)
    return _Memory()


def _advance(memory: _Memory) -> None:
    if memory.position >= latest_rated():
        return
    with write_lock():
        end, token = latest_rated(), secrets.token_hex(16)
        if memory.token and not Checkpoint.objects.filter(pk=memory.token).exists():
            vars(memory).update(vars(_Memory()))
        late = latest_rated(SAVE_BEHIND)
        Checkpoint.objects.create(token=token, at=end[0], session=end[1])
    span = range(memory.position[0], end[0] + 1)
    fresh = ((pk, session) for pk, session in rated_sessions(span) if memory.position < (session.at, pk) <= end)
    odds, saved = [], None
    for pk, session in fresh:
        odds.append((session.at, pk, *_odds(memory.forecast, session)))
        memory.forecast.learn(session)
        memory.unsaved += 1
        if memory.unsaved >= SAVE_EVERY and (session.at, pk) >= late:
            saved = Checkpoint(secrets.token_hex(16), session.at, pk, json.dumps(memory.forecast.to_json()))
            memory.unsaved = 0
    memory.position, memory.token = end, token
    with write_lock():
        # If the checkpoint is gone, a correction came in, and the next call starts over.
        if Checkpoint.objects.filter(pk=token).exists():
            stored = _last(Odds.objects)
            insert_rows(Odds, ("at", "session", "chances", "surprise"), [row for row in odds if row[:2] > stored])
            _keep(saved)


def _odds(forecast: Forecast, session: Session) -> tuple[str, float]:
    """The chances and the surprise. A draw, or a win by a guest or a bot, is no surprise."""
    chances = forecast.win_chances(session.game, session.sides)
    winners = list(compress(chances, session.won))
    surprise = sum(winners) * len(chances) / len(winners) if winners else 1.0
    return " ".join([f"{chance:.4g}" for chance in chances]), surprise


def _keep(saved: Checkpoint | None) -> None:
    """Store a new state, and drop the checkpoints that are no longer worth their room."""
    if saved:
        saved.save()
    newest = Checkpoint.objects.latest_first().values_list("pk", flat=True)
    spare = [*newest.exclude(state="")[2:], *newest.filter(state="")[KEPT_CHECKPOINTS:]]
    Checkpoint.objects.filter(pk__in=spare).delete()


def chances_before(session: int) -> list[Chance]:
    """Likeliest first. Empty unless the odds are stored."""
    stored = Odds.objects.filter(pk=session).first()
    seats = Result.objects.filter(session=session).order_by("seat")
    sides = zip(stored.chances.split() if stored else (), groupby(seats, attrgetter("side", "outcome")))
    found = [
        Chance(float(chance), [seat.player for seat in side], outcome == WIN) for chance, ((_, outcome), side) in sides
    ]
    return sorted(found, reverse=True)
