"""A seat's parts always add up to its score, by whichever way either is written."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from matches import records as r
from matches import store
from matches.edits import combine
from matches.games import change_game
from matches.models import Score, Session, Term
from matches.pads import PAD, categories, pad_of
from matches.renames import rename
from tests.clubsite.forms import edit, filled, form_in, log
from tests.conftest import api_of
from tests.helpers import MONDAY, game, play, player

PARTS = (("Birds", 31), ("Eggs", 12), ("Penalty", -3))


@pytest.fixture
def session(ann):
    return play({"Ann": {"score": 40, "parts": PARTS}, "Bo": {"score": 5, "parts": (("Eggs", 5),)}}, actor=ann)


def seats_of(session):
    return [(seat.score, seat.parts) for seat in session.record().seats]


def post(member, **seat):
    game(), player("Bo")
    scores = [{"player": "Ann", **seat}, {"player": "Bo", "score": 1}]
    return api_of(member)("post", "sessions", {"game": "Azul", "scores": scores})


def test_with_no_score_their_sum_is_it_and_they_keep_their_order(ann):
    [seat, _] = post(ann, parts={"Zebras": "0.1+12", "2": 0.2, "Ants": -3, "Empty": ""}).json()["scores"]
    assert (seat["score"], list(seat["parts"].items())) == (9.3, [("Zebras", 12.1), ("2", 0.2), ("Ants", -3)])
    assert (game().pad, game().pad_rounds) == ("Zebras\n-Ants", True)


@pytest.mark.parametrize(
    ("seat", "said"),
    [
        ({"score": 41, "parts": dict(PARTS)}, "add up to 40, but the score is 41"),
        ({"parts": {"Birds": "many"}}, "Birds: “many” is not a score"),
        ({"parts": {"Birds": 1, "birds ": 2}}, "“birds” is there twice"),
        ({"parts": {" ": 1}}, "needs a name"),
        ({"parts": {"x" * 81: 1}}, "allowed: 80"),
        ({"parts": dict.fromkeys(map(str, range(101)), 1)}, "at most 100"),
        ({"parts": {"Birds": True}}, "parts"),
    ],
)
def test_bad_parts_are_refused_with_the_cause(ann, seat, said):
    answer = post(ann, **seat)
    assert (answer.status_code, Session.objects.count()) == (422, 0)
    assert said in answer.json()["detail"]
    assert answer.json()["field"].startswith("scores.0.parts")


@pytest.mark.parametrize(
    "text", ["[1]", "{", '{"A": NaN}', '{"A": 1e999}', '{"A": {"B": 1}}', '{"A": 1, "A": 2}', "[" * 9999]
)
def test_the_form_refuses_what_is_no_parts_and_keeps_it(as_ann, text):
    answer = as_ann.post("/sessions/new/", filled(as_ann, {"Ann": {"parts": text}, "Bo": 1}))
    assert (answer.status_code, form_in(answer)["seats-0-parts"]) == (422, text)


@pytest.mark.parametrize("knows_parts", [True, False])
def test_a_script_that_edits_a_score_drops_that_seats_parts_and_is_told(session, ann, knows_parts):
    api = api_of(ann)
    body = api("get", f"sessions/{session.pk}").json()
    body["scores"][0]["score"] = 41
    for seat in () if knows_parts else body["scores"]:
        del seat["parts"]
    assert api("put", f"sessions/{session.pk}", body).json()["notice"].endswith("their parts: Ann.")
    assert seats_of(session) == [(41, ()), (5, (("Eggs", 5),))]


def test_the_form_warns_before_it_drops_them_and_the_history_brings_them_back(session, as_ann):
    assert "lose their parts: Ann" in edit(as_ann, session, {"Ann": 41}).context["warning"]
    assert seats_of(session)[0] == (40, PARTS)
    edit(as_ann, session, {"Ann": 41}, accepted="parts")
    assert seats_of(session)[0] == (41, ())
    change = as_ann.get(session.get_absolute_url()).context["history"][0]
    assert "Birds: 31, Eggs: 12, Penalty: -3" in change.differences[0][1]
    store.revert(change.entry, None)
    assert seats_of(session)[0] == (40, PARTS)


def test_a_score_that_is_written_in_a_shell_drops_them_too(session):
    Score.objects.filter(score=40).update(score=41)
    assert seats_of(session) == [(41, ()), (5, (("Eggs", 5),))]
    seat = Score.objects.get(score=5)
    seat.score = 6
    seat.save()
    assert seats_of(session) == [(41, ()), (6, ())]


def test_two_edits_of_a_score_and_of_its_parts_are_a_conflict():
    seats = r.Seat(1, score=5, parts=(("A", 5),)), r.Seat(1, score=5, parts=(("B", 5),)), r.Seat(1, score=6)
    opened, mine, theirs = (r.Record(1, MONDAY, [seat]) for seat in seats)
    assert combine(opened, mine, theirs) == (mine, theirs)


def test_a_changed_pad_leaves_old_sessions_and_a_stale_form_does_not_undo_it(session, as_ann, olga):
    stale = filled(as_ann, {"Ann": 1, "Bo": 2}, pad=game().pad)
    change_game(game().pk, olga, pad="Fish")
    assert as_ann.post("/sessions/new/", stale).status_code == 302
    assert (game().pad, seats_of(session)[0]) == ("Fish", (40, PARTS))
    rival = as_ann.post("/sessions/new/", stale | {"token": "other", "pad": "Fowl", "pad_changed": "on"})
    assert "Fish" in rival.context["warning"]


def test_a_pad_past_its_limit_is_refused_and_kept(as_ann):
    text = "\n".join(f"Part {n}" for n in range(41))
    answer = as_ann.post("/sessions/new/", filled(as_ann, {"Ann": 1, "Bo": 2}, pad=text, pad_changed="on"))
    assert (answer.context["form"].errors["pad"], game().pad) == (["These are too many. The most allowed: 40."], "")
    assert form_in(answer)["pad"].split("\r\n") == text.split("\n")


def test_a_pad_is_made_with_a_new_game(as_ann):
    seats = {"Ann": {"parts": json.dumps({"1": 5})}, "Bo": 2}
    log(as_ann, seats, game="Rummy", game_new="on", pad="− Rot\r\n\r\nBonus ", pad_rounds="on", pad_changed="on")
    assert (game("Rummy").pad, game("Rummy").pad_rounds) == ("-Rot\nBonus", True)


@given(st.dictionaries(st.from_regex("[-+−]?[a-z] ?[a-z]", fullmatch=True), st.sampled_from([-1.0, 1.0]), min_size=1))
def test_the_pad_of_a_session_has_its_labels_whatever_they_begin_with(parts):
    pad = pad_of([r.Record(1, MONDAY, [r.Seat(1, parts=tuple(parts.items()))])])["pad"]
    assert categories(pad) == [(label, points < 0) for label, points in parts.items()]
    assert PAD.clean(pad) == pad


def test_points_left_over_from_another_game_are_warned_of_and_make_no_pad(as_ann):
    values = filled(as_ann, {"Ann": {"parts": '{"Birds": 3}'}, "Bo": 2})
    assert "not on this game's score pad: Birds" in as_ann.post("/sessions/new/", values).context["warning"]
    as_ann.post("/sessions/new/", values | {"accepted": "off_pad"})
    assert (Session.objects.count(), game().has_pad) == (1, False)


def test_taking_categories_off_a_pad_is_warned_of(session, as_ann):
    assert "for everyone: Eggs, Penalty" in edit(as_ann, session, pad="birds", pad_changed="on").context["warning"]


def test_a_form_from_before_a_rename_follows_it_unless_the_pad_has_that_name_again(session, as_ann):
    rename(Term.objects.get(name="Eggs"), "Nest eggs", None)
    seats = {"Ann": {"parts": '{"Eggs": 3}'}, "Bo": 2}
    assert seats_of(log(as_ann, seats))[0] == (3, (("Nest eggs", 3),))
    assert seats_of(log(as_ann, seats, pad=f"{game().pad}\nEggs", pad_changed="on"))[0] == (3, (("Eggs", 3),))
