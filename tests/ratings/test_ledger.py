"""The stored ratings equal a replay from nothing, whatever was done and however it was written."""

import io
from contextlib import suppress
from datetime import date, timedelta
from threading import Thread
from unittest.mock import Mock

import pytest
from django.core.management import CommandError, call_command
from django.db import IntegrityError, connection, transaction
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

from core.messages import Refusal
from core.models import Club, Entry
from core.queries import query
from core.writes import rehearsal, write_lock
from matches import records as r
from matches import store
from matches.models import Game, Score, Session
from matches.results import judge
from ratings import audit, leaderboards, ledger, previews, seasons
from ratings.models import Change, Rules, Season, Standing, StartingRating
from ratings.systems import SYSTEMS
from tests.helpers import MONDAY, game, play, player, record, stored_ratings

pytestmark = pytest.mark.django_db(transaction=True)

names = st.sampled_from("ABCDE")
titles = st.sampled_from(["Azul", "Go", "Hearts"])
days = st.sampled_from([0, 0, 1, 2, 40, 300])
seats = st.fixed_dictionaries(
    {"score": st.integers(0, 3).map(float), "place": st.integers(1, 3), "outcome": st.sampled_from(list(r.OUTCOMES))},
    optional={"walked_out": st.booleans(), "team": st.sampled_from(["", "", "x"])},
)
plays = st.fixed_dictionaries(
    {"scores": st.dictionaries(names, seats, min_size=2, max_size=4), "title": titles, "day": days},
    optional={"weight": st.sampled_from([0.5, 2.0]), "friendly": st.booleans()},
)
picks = st.integers(0, 50)
with_sessions = precondition(lambda _: Session.objects.exists())


def pick(rows, number):
    rows = list(rows.order_by("pk"))
    return rows[number % len(rows)] if rows else None


class Histories(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        for model in (Entry, Session, Rules, StartingRating, Season, Game):
            model.objects.all().delete()
        play({"A": 2, "B": 1, "C": 0}, day=1)

    def store_as_previewed(self, new, write, pk=2**31 - 1):
        tables = previews.tables(new, judge(new, Game.objects.get(pk=new.game).rules), pk)
        with suppress(Refusal):
            session = write()
            for ladder, table in tables.items():
                saved = dict(
                    Change.objects.filter(ladder=ladder.key, session=session.pk).values_list("player", "rating")
                )
                assert saved == pytest.approx({stake.player: stake.rating for stake in table.stakes()})

    @rule(values=plays)
    def add(self, values):
        new = record(**values)
        self.store_as_previewed(new, lambda: store.add_session(new, None))

    @with_sessions
    @rule(number=picks, values=plays)
    def edit(self, number, values):
        new, pk = record(**values), pick(Session.objects, number).pk
        self.store_as_previewed(new, lambda: store.change_session(pk, new, None), pk)

    @with_sessions
    @rule(number=picks, way=st.sampled_from(["store", "instance", "queryset"]))
    def delete(self, number, way):
        session = pick(Session.objects, number)
        if way == "store":
            store.delete_session(session.pk, None)
        else:
            (session if way == "instance" else Session.objects.filter(pk=session.pk)).delete()

    @rule(number=picks)
    def revert(self, number):
        if entry := pick(Entry.objects.filter(subject="session", before__isnull=False), number):
            with suppress(Refusal):
                store.revert(entry, None)

    @with_sessions
    @rule(number=picks, title=titles, day=days, in_bulk=st.booleans())
    def move_in_a_shell(self, number, title, day, in_bulk):
        session = pick(Session.objects, number)
        session.game, session.played_at = game(title), MONDAY + timedelta(days=day)
        if in_bulk:
            Session.objects.bulk_update([session], ["game", "played_at"])
        else:
            session.save()

    @with_sessions
    @rule(
        number=picks,
        other=picks,
        name=names,
        way=st.sampled_from(["save", "update", "delete", "bulk", "create", "add"]),
    )
    def change_a_seat_in_a_shell(self, number, other, name, way):
        seat, session, someone = pick(Score.objects, number), pick(Session.objects, other), player(name)
        with suppress(IntegrityError):
            if way == "create" or seat is None:
                Score.objects.bulk_create([Score(session=session, player=someone, score=2)])
            elif way == "save":
                seat.score, seat.session = other, session
                seat.save()
            elif way == "update":
                Score.objects.filter(pk=seat.pk).update(player=someone)
            elif way == "bulk":
                Score.objects.filter(session__in=[seat.session, session], score__lte=1).delete()
            elif way == "add":
                session.scores.add(seat)
            else:
                seat.delete()

    @rule(title=titles, scoring=st.sampled_from(list(r.SCORINGS)), rated=st.sampled_from([True, True, False]))
    def change_a_game(self, title, scoring, rated):
        changed = game(title)
        changed.scoring, changed.rated = scoring, rated
        changed.save()

    @rule(title=st.none() | titles, system=st.sampled_from([*SYSTEMS, None]), start=st.sampled_from([10, 1200]))
    def change_the_system(self, title, system, start):
        target = title and game(title)
        if system:
            Rules.objects.update_or_create(game=target, defaults={"system": system, "parameters": {"start": start}})
        else:
            Rules.objects.filter(game=target).delete()

    @rule(name=names, title=st.none() | titles, system=st.sampled_from(list(SYSTEMS)))
    def carry_a_rating_over(self, name, title, system):
        StartingRating.objects.create(player=player(name), game=title and game(title), system=system, rating=2350)

    @rule(name=names, adult_on=st.sampled_from([None, date(2024, 3, 5)]), zone=st.sampled_from(["UTC", "Asia/Tokyo"]))
    def change_dates(self, name, adult_on, zone):
        junior, club = player(name), Club.objects.load()
        junior.adult_on, club.time_zone = adult_on, zone
        junior.save()
        club.save()

    @rule(first=st.integers(3, 6), closed=st.booleans())
    def change_the_season(self, first, closed):
        values = {"first_day": date(2024, 3, first), "last_day": date(2024, 6, 1), "closed": closed}
        Season.objects.update_or_create(name="Spring", defaults=values)

    @rule(values=plays)
    def roll_back_then_write(self, values):
        with transaction.atomic():
            with suppress(Refusal), transaction.atomic():
                play(**values)
                raise Refusal("Rolled back")
            play({"D": 1, "E": 0}, day=1)

    @invariant()
    def equals_a_fresh_replay(self):
        assert audit.differences() == []

    @invariant()
    def ranks_agree_on_every_page(self):
        club = Club.objects.load()
        club.min_sessions = 2
        for key, own in leaderboards.ranks_of(
            club, player("A").pk, [0, *Game.objects.values_list("pk", flat=True)]
        ).items():
            lines = leaderboards.board(club, key)
            assert own.rank == next(line.rank for line in lines if line.player == own.player)
            if key and lines[0].rank:
                assert leaderboards.leaders(club, [key])[key].player == lines[0].player


def test_any_history_equals_a_fresh_replay():
    run_state_machine_as_test(Histories, settings=settings(max_examples=25, stateful_step_count=30))


def test_a_session_built_in_a_shell_is_rated_at_once():
    session = Session(game=game(), played_at=MONDAY)
    session.save()
    Score.objects.create(session=session, player=player("A"), score=5)
    Score.objects.create(session=session, player=player("B"), score=3)
    assert stored_ratings() == stored_ratings("Azul") == {"A": 1016, "B": 984}


def test_a_write_whose_replay_fails_is_not_stored(monkeypatch):
    monkeypatch.setattr(ledger, "_replay", Mock(side_effect=OSError))
    with pytest.raises(OSError):  # noqa: PT011
        play({"A": 5, "B": 3})
    assert not Session.objects.exists()


def test_a_reader_neither_waits_for_a_writer_nor_sees_half_of_its_work(monkeypatch):
    play({"A": 5, "B": 3})
    Club.objects.load()
    seen, replay = [], ledger._replay

    def read():
        seen.append((Session.objects.count(), [line.rating for line in leaderboards.board(Club.objects.load())]))
        connection.close()

    def replay_and_read(*arguments):
        replay(*arguments)
        reader = Thread(target=read)
        reader.start()
        reader.join(10)

    monkeypatch.setattr(ledger, "_replay", replay_and_read)
    play({"A": 0, "B": 3})
    assert seen == [(1, [1016, 984])] * 2


def test_a_rehearsal_has_its_ratings_and_leaves_the_outer_write_its_own():
    with write_lock():
        play({"A": 5, "B": 3})
        with rehearsal():
            play({"C": 5, "D": 3})
            assert stored_ratings()["C"] == 1016
    assert stored_ratings() == {"A": 1016, "B": 984}


def test_a_manager_cannot_delete_a_whole_table():
    session = play({"A": 5, "B": 3})
    assert [hasattr(manager, "delete") for manager in (Session.objects, Game.objects, session.scores)] == [False] * 3


def test_deleting_the_club_row_resets_the_days_of_seasons():
    Club.objects.update_or_create(pk=1, defaults={"time_zone": "Asia/Tokyo"})
    season = Season.objects.create(name="Tuesday", first_day=date(2024, 3, 5), last_day=date(2024, 3, 5))
    play({"A": 5, "B": 3})
    assert leaderboards.board(Club.objects.load(), season=season)
    Club.objects.all().delete()
    assert not leaderboards.board(Club.objects.load(), season=season)


def test_an_upsert_of_a_game_is_rated():
    play({"A": 5, "B": 3})
    changed = game()
    changed.scoring = r.LOWEST
    Game.objects.bulk_create([changed], update_conflicts=True, update_fields=["scoring"], unique_fields=["id"])
    assert stored_ratings() == {"A": 984, "B": 1016}


def test_loaddata_is_rated(tmp_path):
    play({"A": 5, "B": 3})
    call_command("dumpdata", "matches.Session", "matches.Score", output=tmp_path / "dump.json")
    Session.objects.all().delete()
    assert stored_ratings() == {}
    call_command("loaddata", tmp_path / "dump.json", verbosity=0)
    assert stored_ratings() == {"A": 1016, "B": 984}


def test_a_starting_rating_holds_for_its_system_and_not_in_seasons():
    season = Season.objects.create(name="All", first_day=date(2024, 1, 1), last_day=date(2024, 12, 31))
    StartingRating.objects.create(player=player("A"), system="elo", rating=1200)
    play({"A": 1, "B": 1})
    assert stored_ratings()["A"] == pytest.approx(1191.688098)
    assert stored_ratings("Azul")["A"] == 1000
    assert [line.rating for line in leaderboards.board(Club.objects.load(), season=season)] == [1000, 1000]
    Rules.objects.create(system="counter")
    assert stored_ratings() == {"A": 800, "B": 800}


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE ratings_standing SET rating = rating + 0.001",
        "DELETE FROM ratings_change WHERE ladder = 0",
        "UPDATE matches_score SET score = -score",
    ],
)
def test_check_ratings_finds_damage_and_rebuild_ratings_mends_it(damage):
    play({"A": 5, "B": 3})
    query(damage)
    with pytest.raises(CommandError, match="rebuild_ratings"):
        call_command("check_ratings")
    call_command("rebuild_ratings", stdout=io.StringIO())
    call_command("check_ratings", stdout=io.StringIO())
    assert Standing.objects.count() == 4


@pytest.mark.parametrize("score", [float("nan"), float("inf")])
def test_a_shell_cannot_store_a_score_that_is_not_finite(score):
    session = play({"A": 5, "B": 3})
    with pytest.raises(Refusal):
        Score.objects.create(session=session, player=player("C"), score=score)


def test_a_shell_cannot_store_a_future_date():
    with pytest.raises(Refusal, match="future"):
        Session.objects.create(game=game(), played_at=MONDAY.replace(year=2199))


def test_a_season_closed_in_the_transaction_that_filled_it_has_its_table():
    with write_lock():
        play({"A": 5, "B": 3})
        season = Season.objects.create(name="Monday", first_day=MONDAY.date(), last_day=MONDAY.date())
        seasons.close(Club.objects.load(), season, None)
    assert sorted(season.finals.filter(game=0).values_list("rating", flat=True)) == [984, 1016]
