"""One page of a leaderboard."""

from collections.abc import Callable
from typing import Any

from clubsite.forms.leaderboards import BoardChoice
from clubsite.http import Request, page_of
from core.models import Club
from core.names import name_key, search_key
from players.models import Player
from ratings.leaderboards import Line, add_trails, board_with_trends
from ratings.models import Season

SORTS: dict[str, Callable[[Line], Any]] = {
    "name": lambda line: name_key(line.name),
    "change": lambda line: -(line.change or 0),
    "sessions": lambda line: -line.sessions,
    "wins": lambda line: -line.wins,
}

TOP = 10


def board_context(request: Request, choice: BoardChoice, size: int = 50) -> dict[str, Any]:
    """What `leaderboards/board.html` needs: one page of a board, searched and sorted as the address asks."""
    everyone = choice.lines(request.club)
    search, sort = search_key(request.GET.get("q", "")), request.GET.get("sort", "")
    if search:
        found = set(Player.matching(search).values_list("pk", flat=True))
        lines = [line for line in everyone if line.player in found]
    else:
        lines = [line for line in everyone if not line.inactive or request.GET.get("inactive")]
    if sort in SORTS:
        lines.sort(key=SORTS[sort])
    page = page_of(request, lines, size)
    add_trails(list(page), choice.ladder, choice.until(request.club))
    return {
        "choice": choice,
        "everyone": everyone,
        "page": page,
        "sort": sort if sort in SORTS else None,
        "hidden": 0 if search else len(everyone) - len(lines),
        "needed": (choice.chosen("season") or request.club).min_sessions,
        "me": getattr(request.user, "player_id", None),
    }


def top_context(club: Club, game: int = 0, season: Season | None = None) -> dict[str, Any]:
    """For `components/top.html`."""
    board = board_with_trends(club, game, season)
    return {"board": board, "lines": [line for line in board if not line.inactive][:TOP]}
