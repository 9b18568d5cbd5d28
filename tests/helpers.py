"""Short ways to make sessions and read ratings."""

import json
from datetime import UTC, datetime, timedelta
from pathlib import Path

from matches import store
from matches.games import offer_pad
from matches.models import Game
from matches.records import Record, Seat
from players import anonymization
from players.models import Player
from ratings.models import Standing

CASES = json.loads((Path(__file__).parent / "data/rating-cases.json").read_text())
PASSWORD = "long enough 42"
MONDAY = datetime(2024, 3, 4, 19, tzinfo=UTC)


def player(name):
    return Player.find(name) or Player.objects.create(name=name)


def game(name="Azul", **rules):
    return Game.find(name) or Game.objects.create(name=name, **rules)


def record(scores, title="Azul", day=0, **details):
    """`scores` maps each name to a score, or to a dict of a seat's fields."""
    seats = [
        Seat(player(name).pk, **(value if isinstance(value, dict) else {"score": value}))
        for name, value in scores.items()
    ]
    return Record(game(title).pk, MONDAY + timedelta(days=day), seats, **details)


def play(scores, title="Azul", day=0, actor=None, **details):
    session = store.add_session(played := record(scores, title, day, **details), actor)
    offer_pad(played, actor)
    return session


def stored_ratings(title=None):
    """Ratings by name, straight from the table."""
    names = dict(Player.objects.values_list("pk", "name"))
    return {names[row.player]: row.rating for row in Standing.objects.filter(ladder=game(title).pk if title else 0)}


def anonymize(name, actor=None, everywhere=False):
    """With the mentions that start ticked, or all of them."""
    person = player(name)
    ticks = {each.key: everywhere or each.span.likely for each in anonymization.mentions_of(person)}
    anonymization.anonymize(person, actor, ticks)
    return person
