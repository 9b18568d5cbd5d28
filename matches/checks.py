"""What a record must satisfy to be stored, by whichever way it came in."""

from collections.abc import Mapping
from datetime import datetime

from django.utils import timezone

from core.figures import digits
from core.messages import Refusal, gettext_noop
from core.models import Club
from core.moments import FIRST_DAY, day_end, moment
from matches import records as r
from matches.results import RESULT_FIELD, GameRules, given_results, has_rival_starters, judge


def check_time(played_at: datetime, club: Club | None = None) -> None:
    now = timezone.now()
    if played_at.year < FIRST_DAY.year:
        raise Refusal(gettext_noop("The year %(year)s is too long ago."), "played_at", year=played_at.year)
    if played_at > now:
        zone = (club or Club.objects.load()).zone
        if moment(played_at) >= day_end(now.astimezone(zone).date(), zone):
            raise Refusal(gettext_noop("%(day)s is in the future."), "played_at", day=played_at.date().isoformat())


def check_record(record: r.Record, game: GameRules, names: Mapping[int, str], club: Club | None = None) -> None:
    """Raise a Refusal for the first fault. `names` are the players' names by id, for the messages."""
    check_values(record, names, club)
    if has_rival_starters(record):
        last = max(number for number, seat in enumerate(record.seats) if seat.first)
        raise Refusal(gettext_noop("Only one player or team can go first."), f"seats.{last}.first")
    if any(seat.team or seat.tiebreak for seat in record.seats):
        _check_sides(record, game)


def check_values(record: r.Record, names: Mapping[int, str], club: Club | None = None) -> None:
    """What holds of every stored session. The rest can stop holding when its game's rules are changed."""
    check_time(record.played_at, club)
    if len(record.seats) > r.MAX_SEATS:
        raise Refusal(gettext_noop("A session has at most %(limit)s seats."), limit=r.MAX_SEATS)
    check_fields(record)
    seated = set()
    for number, seat in enumerate(record.seats):
        if not seat.adds_up:
            text = gettext_noop("The parts add up to %(total)s, but the score is %(score)s. Correct one of them.")
            figures = {"total": digits(seat.parts_total), "score": "–" if seat.score is None else digits(seat.score)}
            raise Refusal(text, f"seats.{number}.parts", **figures)
        if (seat.player is None) == (seat.role == r.PLAYER):
            raise Refusal(gettext_noop("A seat is for a named player, a guest or a bot."), f"seats.{number}.player")
        if seat.player and seat.player in seated:
            raise Refusal(gettext_noop("%(name)s is seated twice."), f"seats.{number}.player", name=names[seat.player])
        if seat.player is not None:
            seated.add(seat.player)
    if not seated:
        raise Refusal(gettext_noop("A session needs at least one named player."))


def check_fields(record: r.Record) -> None:
    """Each value by itself."""
    parts: list[r.Record | r.Seat] = [record, *record.seats]
    for number, part in enumerate(parts, -1):
        path = f"seats.{number}." if number >= 0 else ""
        for name, value in r.stated(part).items():
            r.FIELDS[name].check(value, path + name)


def _check_sides(record: r.Record, game: GameRules) -> None:
    verdict = judge(record, game)
    if verdict.kind != r.COMPETITIVE or verdict.unrated in r.STATUSES:
        return
    merits = [side.merit for side in verdict.sides]
    for side in verdict.sides:
        field = f"seats.{record.seats.index(side.seats[-1])}"
        if not side.walked_out and len(given_results(side, verdict.scoring)) > 1:
            raise Refusal(
                gettext_noop("Team %(team)s has different results. Enter one result for the whole team."),
                f"{field}.{RESULT_FIELD[verdict.scoring]}",
                team=side.seats[0].team,
            )
        if any(seat.tiebreak for seat in side.seats) and (side.merit is None or merits.count(side.merit) < 2):
            raise Refusal(
                gettext_noop("A tie-break is for a tie. For a special win, choose the scoring “Win, draw or loss”."),
                f"{field}.tiebreak",
            )
