"""Two editors change one session. An edit is generated as a set of changes, so the test knows what each one meant."""

from dataclasses import replace
from datetime import timedelta

from hypothesis import given, settings
from hypothesis import strategies as st

from matches.edits import combine
from matches.records import Record, Seat
from tests.helpers import MONDAY

GUESTS = ("first guest", "second guest")
NAMED, OTHERS = (1, 2, 3), (4, 5)
REMOVED = None
VALUES = {"score": [None, 1.0, 2.0], "outcome": ["", "win"], "tiebreak": [False, True], "walked_out": [False, True]}
DETAILS = {"game": [1, 2, 3], "played_at": [MONDAY + timedelta(n) for n in range(3)], "notes": ["", "a", "b"]}


def changes_among(values):
    """Each differs from the first value, which the session begins with."""
    options = [(name, value) for name, (_first, *others) in values.items() for value in others]
    return st.lists(st.sampled_from(options), max_size=3).map(dict)


edits = st.fixed_dictionaries(
    {"details": changes_among(DETAILS)},
    optional={who: st.none() | changes_among(VALUES) for who in NAMED}
    | {who: changes_among(VALUES) for who in (*GUESTS, *OTHERS)},
)


def seat_of(who, changes):
    """The guests begin alike, so only their order tells them apart."""
    return Seat(None, "guest", **changes) if who in GUESTS else Seat(who, **changes)


def edited(edit):
    seats = [seat_of(who, edit.get(who, {})) for who in (*NAMED, *GUESTS) if edit.get(who, {}) is not REMOVED]
    seats += [seat_of(who, edit[who]) for who in OTHERS if who in edit]
    return Record(**{"game": 1, "played_at": MONDAY, **edit.get("details", {})}, seats=seats)


def together(loser, winner):
    """The edit that makes all the changes of both, and whether they disagreed."""
    both, disagreed = dict(winner), False
    removed_by_both = any(loser.get(who, {}) is winner.get(who, {}) is REMOVED for who in NAMED)
    replaced = removed_by_both and winner.keys() & OTHERS
    for part, lost in loser.items():
        won = winner.get(part, {})
        if part in OTHERS and part not in winner and replaced:
            disagreed = True
        elif part in OTHERS and part in winner:
            disagreed |= won != lost
        elif REMOVED in (lost, won):
            disagreed |= bool(lost or won)
            both[part] = won or REMOVED
        else:
            disagreed |= any(won.get(name, value) != value for name, value in lost.items())
            both[part] = lost | won
    return both, disagreed


def unordered(record):
    return replace(record, seats=sorted(record.seats, key=lambda seat: seat.player or 0))


@settings(max_examples=500)
@given(edits, edits)
def test_no_change_of_either_editor_vanishes_unseen(mine, theirs):
    both = combine(edited({}), edited(mine), edited(theirs))
    with_mine, disagreed = together(theirs, mine)
    assert unordered(both.record) == unordered(edited(with_mine))
    assert unordered(both.rival) == unordered(edited(together(mine, theirs)[0]))
    assert (both.record != both.rival) == (disagreed or together(mine, theirs)[1])


any_seats = st.lists(
    st.builds(Seat, st.sampled_from([1, 2, 3, None, None]), score=st.sampled_from(VALUES["score"])),
    max_size=5,
    unique_by=lambda seat: seat.player or id(seat),
)


@settings(max_examples=300)
@given(any_seats, any_seats)
def test_one_edit_alone_comes_through_exactly(before, after):
    was, now = (Record(1, MONDAY, seats) for seats in (before, after))
    assert combine(was, now, was) == combine(was, was, now) == combine(was, now, now) == (now, now)


def test_two_orders_of_the_seats_are_a_conflict():
    was, mine, theirs = (Record(1, MONDAY, list(map(Seat, order))) for order in ([1, 2, 3], [2, 1, 3], [1, 3, 2]))
    assert combine(was, mine, theirs) == (mine, theirs)


def guests(*scores):
    return Record(1, MONDAY, [Seat(None, "guest", score) for score in scores])


def test_a_guest_is_known_by_likeness_once_another_has_gone():
    assert combine(guests(5, 3), guests(3), guests(5, 4)) == (guests(4), guests(4))
    assert combine(guests(5, 3), guests(3), guests(6, 3)) == (guests(3), guests(6, 3))


def test_two_corrections_of_one_name_are_a_conflict():
    was, mine, theirs = (Record(1, MONDAY, [Seat(1), Seat(second)]) for second in (2, 3, 4))
    assert combine(was, mine, theirs) == (mine, theirs)
