"""Finding sessions by when they were played, and who has played what lately."""

from collections import Counter
from itertools import combinations
from typing import Any

from core.models import Named
from core.moments import ALL_TIME, END
from matches.models import records_of
from ratings.models import Result
from ratings.systems.base import DAY

RECENT_SEATS = 400
PAIRING_DAYS, PAIRING_SESSIONS = 21, 200


def find_sessions(
    limit: int, offset: int = 0, game: int = 0, player: int = 0, kind: str = "", span: range = ALL_TIME
) -> list[int]:
    """The ids of the sessions that match, latest first."""
    filters = {name: value for name, value in (("game", game), ("player", player), ("kind", kind)) if value}
    found = Result.objects.during(span).filter(**filters)
    if not player:
        found = found.filter(seat=0)  # Every session has a seat 0, and a player has one seat in it.
    return list(found.latest_first().values_list("session", flat=True)[offset : offset + limit])


def latest_moment(until: int = END) -> int:
    """When the club's latest session was played, of those up to a moment."""
    return Result.objects.filter(at__lte=until).latest_first().values_list("at", flat=True).first() or 0


def recent_first(model: type[Named], *columns: str, leading: int | None = None) -> list[Any]:
    """The `pk`, `name` and further columns of the players or games on offer: recent ones, then alphabetically."""
    recent = Result.objects.order_by("-at", "-session", "-seat").values_list(model.__name__.lower(), flat=True)
    offered = model.objects.filter(archived=False).order_by("search").values_list("pk", "name", *columns, named=True)
    rows = {row.pk: row for row in offered}
    return [rows.pop(pk) for pk in (leading, *recent[:RECENT_SEATS]) if pk in rows] + list(rows.values())


def recent_pairings() -> Counter[tuple[int, int]]:
    """How often each two players have sat together lately."""
    lately = find_sessions(PAIRING_SESSIONS, span=range(latest_moment() - PAIRING_DAYS * DAY, END))
    return Counter(pair for record in records_of(lately).values() for pair in combinations(sorted(record.players), 2))
