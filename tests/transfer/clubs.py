"""A small club with one of everything, and ways to compare clubs."""

from datetime import date, timedelta

from django.db import connections

from core.models import Club
from matches import store
from matches.models import Game, Session, records_of
from matches.records import Seat
from players.models import Member, Player, Token
from ratings.leaderboards import board
from ratings.models import Season
from tests.helpers import MONDAY, PASSWORD, game, play, player, record
from transfer.backup import schema_of


def fill_club():
    Club.objects.load()
    Club.objects.update(name="Тайный клуб", time_zone="Europe/Berlin")
    olga = Member.objects.create_user("olga", password=PASSWORD, player=player("Olga"), is_superuser=True)
    Token.issue(olga, "Bot")
    Season.objects.create(name="Spring", first_day=date(2024, 3, 1), last_day=date(2024, 5, 31))
    game("Hearts", scoring="lowest"), game("Pandemic", kind="cooperative"), game("Dixit", rated=False)
    play({"=1+1": 61, "Семён": 47.5, "'=x": -1.125}, notes='-Two\n"lines", here', location="@Pub", duration=45)
    play({"=1+1": 1, "Семён": 2}, "Hearts", weight=2)
    play({"Olga": {"score": 7, "tiebreak": True}, "Семён": 7, "-": {"walked_out": True}}, "Total", 1)
    play({"Olga": {"place": 2}, "Семён": {"place": 1}, "#N/A": {"place": 2}}, day=-1, scoring="places")
    play({"Olga": {"outcome": "win", "team": "A"}, "007": {"team": "A"}, "Семён": {"outcome": "loss"}}, day=2)
    play({"Olga": {"outcome": "loss"}, "Семён": None}, "Pandemic", 3)
    play({"Olga": 3, "Семён": 5}, "Dixit", 3, friendly=True, status="unfinished")
    mixed = record({"Olga": 3, "Семён": 5})
    mixed.played_at = MONDAY.replace(month=10, day=27, hour=1) + timedelta(microseconds=5)  # The repeated hour.
    mixed.seats += [Seat(None, "guest", 9), Seat(None, "bot")]
    store.add_session(mixed, olga)
    store.delete_session(play({"Olga": 1, "Семён": 2}).pk, olga)


def ratings(title=None):
    return {line.name: line.rating for line in board(Club.objects.load(), game(title).pk if title else 0)}


def sessions():
    """Every session in playing order, with names in place of ids."""
    ids = list(Session.objects.order_by("played_at", "pk").values_list("pk", flat=True))
    players, games, records = Player.objects.in_bulk(), Game.objects.in_bulk(), records_of(ids)
    for each in records.values():
        each.game = games[each.game].name, games[each.game].rules
        for seat in each.seats:
            seat.player = seat.player and players[seat.player].name
    return [records[pk] for pk in ids]


def tables():
    """Every row of the club's truth, apart from the note of a restore."""
    found = {
        model._meta.label: list(model._base_manager.order_by("pk").values())
        for model in schema_of(connections["default"])[1]
    }
    found["core.Entry"] = [row for row in found["core.Entry"] if row["subject"] != "backup"]
    return found
