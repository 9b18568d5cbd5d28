"""Sessions as lines that can be checked against a sheet by eye: `2024-03-04 Go: Ann & Bo 10 > Cy 6 = Dee 6`."""

from itertools import groupby

from matches.models import Game, Session, each_record
from matches.results import judge
from players.models import Player
from transfer.readers.scoring import propose, settle


def summary(day, game, sides):
    """A side is (place, names, score or None)."""
    texts = sorted(
        (place, " & ".join(sorted(names)) + ("" if score is None else f" {score:g}")) for place, names, score in sides
    )
    places = (" = ".join(text for _, text in tied) for _, tied in groupby(texts, lambda side: side[0]))
    return f"{day} {game}: {' > '.join(places)}"


def stored():
    """The club's sessions, in playing order."""
    games, names = Game.objects.in_bulk(), dict(Player.objects.values_list("pk", "name"))
    records = each_record(list(Session.objects.order_by("played_at", "pk").values_list("pk", flat=True)))
    return [_judged(record, games[record.game].name, games[record.game].rules, names) for _, record in records]


def proposed(reading):
    """The sessions that a reading would give an empty club."""
    records = [play.record for play in reading.plays]
    names = [person.name for person in reading.people]
    rules = [
        title.rules or propose([record for record in records if record.game == number])
        for number, title in enumerate(reading.titles)
    ]
    for record in records:
        record.scoring = settle(record, rules[record.game])
    return [_judged(record, reading.titles[record.game].name, rules[record.game], names) for record in records]


def _judged(record, game, rules, names):
    verdict = judge(record, rules)
    sides = [
        (
            side.place or 0,
            [seat.role if seat.player is None else names[seat.player] for seat in side.seats],
            next((seat.score for seat in side.seats if seat.score is not None), None),
        )
        for side in verdict.sides
    ]
    return summary(record.played_at.date(), game, sides) + (f" ({verdict.unrated})" if verdict.unrated else "")
