"""The display for the club's TV."""

from django.http import Http404, HttpResponse
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django_htmx.http import HttpResponseClientRefresh

from clubsite.http import Request, ids_in, public_url, render_page
from clubsite.presenters.leaderboards import top_context
from clubsite.presenters.sessions import load_cards
from core.moments import evening_of, evening_span, moment
from players.models import Link
from ratings.models import Season
from ratings.timeline import find_sessions

RESULTS, MOST_TONIGHT = 5, 60


def wall(request: Request, token: str) -> HttpResponse:
    """Each turn shows the next table and the next few of tonight's results, from the `first` not yet seen."""
    if not Link.opens(Link.WALL, token):
        if request.htmx:
            return HttpResponseClientRefresh()
        raise Http404
    club, turn, today = request.club, max([0, *ids_in(request, "turn")]), timezone.localdate()
    tonight = find_sessions(MOST_TONIGHT, span=evening_span(evening_of(moment(timezone.now()), club.zone), club.zone))
    sessions = load_cards(tonight or find_sessions(RESULTS))
    tables = [
        (_("Overall"), 0, None),
        *((season.name, 0, season) for season in Season.objects.filter(first_day__lte=today, last_day__gte=today)),
        *dict.fromkeys((card.game, card.record.game, None) for card in sessions if not card.verdict.unrated),
    ]
    title, game, season = tables[turn % len(tables)]
    first = next((number for number in ids_in(request, "first") if number < len(sessions)), 0)
    shown = sessions[first : first + RESULTS]
    context = {
        "table": title,
        **top_context(club, game, season),
        "tonight": bool(tonight),
        "sessions": shown,
        "next_first": first + len(shown),
        "next_turn": turn + 1,
        "log_url": public_url(request, reverse("new_session")),
    }
    return render_page(request, "wall/wall.html#turn", **context)
