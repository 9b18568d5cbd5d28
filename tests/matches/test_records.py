"""Each field that a record declares travels every road. A new field is in these tests without a line being added."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from clubsite.api import sessions as api_sessions
from core.changelog import rewrite
from core.models import Entry
from matches import records as r
from matches import store
from matches.fields import Choice, Flag, Names, Number, Parts, Text, Whole
from matches.models import Score, Session, column_values
from matches.records import Seat
from tests.clubsite.forms import edit, log, opened
from tests.conftest import api_of
from tests.helpers import anonymize, game, record
from tests.transfer.clubs import sessions
from tests.transfer.files import bgstats, seat

each_field = pytest.mark.parametrize("name", r.FIELDS)


def sample(name):
    """A value other than the default. A new kind of field needs a case here."""
    match field := r.FIELDS[name]:
        case Choice():
            return list(field.options)[-1]
        case Flag():
            return True
        case Parts():
            return ("=Zelda <i>", 7.5), ("A", -2.5)
        case Names():
            return "=Zelda <i>", "A, b"
        case Text():
            return "=Zelda <i>"[: field.limit]
        case Whole():
            return int(min(max(3, field.low), field.high))
        case Number():
            return min(max(2.5, field.low), field.high)
    raise NotImplementedError(name)


def plain():
    """The tie allows a tie-break, and the guest another role."""
    found = record({"Ann": 5.0, "Bo": 5.0})
    found.seats.append(Seat(None, "guest"))
    return found


def with_a(name):
    found = plain()
    setattr(found.seats[-1 if name == "role" else 0] if name in r.SEAT_FIELDS else found, name, sample(name))
    return found


def test_the_models_have_the_records_fields_and_no_name_serves_twice():
    assert not r.SEAT_FIELDS.keys() & {*r.SESSION_FIELDS, "session", "game", "played_at"}
    for model, names in ((Score, r.SEAT_FIELDS), (Session, r.SESSION_FIELDS)):
        assert [getattr(model(), name) for name in names] == column_values(list(names))(SimpleNamespace(**r.DEFAULTS))
    assert {field.name for field in Score._meta.fields} == {"id", "session", "player", *r.SEAT_FIELDS}


@each_field
def test_through_the_form(as_olga, name):
    wanted, other = (store.add_session(each, None) for each in (with_a(name), plain()))
    edit(
        as_olga,
        other,
        **opened(as_olga, wanted) | {"opened": opened(as_olga, other)["opened"], "accepted": "no_result"},
    )
    assert other.record() == with_a(name)


@each_field
def test_through_the_api(olga, name):
    api = api_of(olga)
    copy = api("post", "sessions", api("get", f"sessions/{store.add_session(with_a(name), None).pk}").json())
    assert Session.objects.get(pk=copy.json()["id"]).record() == with_a(name)


@each_field
def test_through_the_history(as_olga, name):
    session = store.add_session(with_a(name), None)
    store.change_session(session.pk, plain(), None)
    change = as_olga.get(session.get_absolute_url()).context["history"][0]
    assert len(change.differences) == 1
    store.revert(change.entry, None)
    assert session.record() == with_a(name)


@pytest.mark.parametrize("file", ["plays.csv", "plays.xlsx", "club.zip"])
def test_through_files(transactional_db, run, tmp_path, file):
    store.add_sessions([with_a(name) for name in r.FIELDS])
    before = sessions()
    run("backup" if file == "club.zip" else "export_plays", tmp_path / file)
    Session.objects.all().delete()
    run(*(["restore", "--overwrite"] if file == "club.zip" else ["import_plays"]), tmp_path / file)
    assert sessions() == before


@pytest.mark.parametrize("name", [name for name, field in r.FIELDS.items() if isinstance(field, Text)])
def test_anonymizing_looks_through_each_text(olga, name):
    session = store.add_session(with_a(name), None)
    anonymize("Zelda", olga)
    assert "Zelda" not in str([session.record(), *Entry.objects.values()])


@each_field
def test_an_entry_older_than_a_field_reads_and_leaves_it_alone(as_olga, name):
    session = store.add_session(replace(plain(), game=game("Go").pk), None)
    store.change_session(session.pk, with_a(name), None)
    rewrite(
        Entry.objects.filter(subject="session"),
        lambda state: [holder.pop(name, None) for holder in (state, *state["seats"])],
    )
    assert as_olga.get(session.get_absolute_url()).status_code == 200
    if name != "role":  # Without it, no seat would be a guest's.
        store.revert(Entry.objects.get(action="changed"), None)
        assert session.record() == replace(with_a(name), game=game("Go").pk)


def test_the_api_resets_its_first_fields_and_keeps_a_newer_one(olga, monkeypatch):
    monkeypatch.setattr(api_sessions, "ALWAYS_SENT", api_sessions.ALWAYS_SENT - {"team", "location"})
    was = record({"Ann": {"score": 1, "team": "x", "place": 2}, "Bo": 2}, notes="Old", location="Pub", weight=2)
    was.seats += [Seat(None, "guest", 7, team="y"), Seat(None, "guest", 9, team="z")]
    session = store.add_session(was, None)
    scores = [{"role": "guest", "score": 9}, {"player": "Bo", "score": 2}, {"player": "Ann", "score": 3}]
    api_of(olga)("put", f"sessions/{session.pk}", {"game": "Azul", "scores": scores})
    now = record({"Bo": 2, "Ann": {"score": 3, "team": "x"}}, location="Pub", weight=2)
    assert session.record() == replace(now, seats=[Seat(None, "guest", 9, team="z"), *now.seats])


def test_a_corrected_row_keeps_what_the_sheet_does_not_say(load):
    load("Date,Game,Ann,Bo,Cy\n2024-03-04,Azul,61,40,1")
    Score.objects.filter(score=1).update(walked_out=True)
    load("Date,Game,Ann,Bo,Cy\n2024-03-04,Azul,61,41,1", options="--corrections apply")
    assert [(seat.score, seat.walked_out) for seat in sessions()[0].seats] == [(61, False), (41, False), (1, True)]


def test_form_api_and_files_tidy_a_team_alike(as_ann, ann, load):
    team = "Cafe\u0301  \u200bRed"
    log(as_ann, {"Ann": {"score": 1, "team": team}}, accepted="solo")
    api_of(ann)("post", "sessions", {"game": "Azul", "scores": [{"player": "Ann", "score": 2, "team": team}]})
    load(f"Date,Game,Player,Score,Team\n2024-03-04,Azul,Ann,3,{team}")
    load(bgstats({"usesTeams": True, "playerScores": [seat(1, "4", team=team)]}))
    assert list(Score.objects.values_list("team", flat=True)) == ["Café Red"] * 4


def test_a_corrected_row_clears_what_the_sheet_has_a_column_for(load):
    sheet = "Date,Game,Player,Score,Left\n2024-03-04,Azul,Ann,61,\n2024-03-04,Azul,Bo,"
    for bo in ("40,yes", "70,no"):
        load(sheet + bo, options="--corrections apply --column walked_out=Left")
    assert [(seat.score, seat.walked_out) for seat in sessions()[0].seats] == [(61, False), (70, False)]
