"""A made-up club. It is stored by the site's own process, which prints what clients need to get in."""

import json
import random
from datetime import UTC, datetime, timedelta

from django.contrib.auth.hashers import make_password
from django.test import Client

from clubsite.access import BACKEND
from core.writes import write_lock
from matches import store
from matches.models import Game
from matches.records import Record, Seat
from players.models import Member, Player, Token
from tests.helpers import PASSWORD

PLAYERS = [f"{first} {last}" for first in ("Ann", "Bo", "Cy", "Дина") for last in ("Ash", "Birch", "Cedar")]
GAMES = ["Azul", "Catan", "Манчкин"]
START = datetime(2020, 1, 1, tzinfo=UTC)


def seed(sessions, organizers):
    rng, password, keys = random.Random(0), make_password(PASSWORD), []
    with write_lock():
        players = [Player.objects.create(name=name) for name in PLAYERS]
        games = [Game.objects.create(name=name) for name in GAMES]
        records = [
            Record(
                rng.choice(games).pk,
                START + timedelta(hours=number),
                [Seat(player.pk, score=float(rng.randrange(100))) for player in rng.sample(players, 4)],
            )
            for number in range(sessions)
        ]
        store.add_sessions(records)
        for number, player in zip(range(organizers), players + [None] * organizers):
            member = Member.objects.create(
                username=f"olga{number}", password=password, player=player, is_superuser=True
            )
            client = Client()
            client.force_login(member, BACKEND)
            keys.append({"token": Token.issue(member, "Tests"), "login": client.cookies["sessionid"].value})
    print(json.dumps(keys))
