"""The recap of an evening or a season, to print or to paste into the club's chat."""

from collections.abc import Iterator
from typing import Any

from django.http import HttpResponse
from django.template.defaultfilters import date as format_date
from django.utils import timezone
from django.utils.translation import gettext as _

from clubsite.access import for_viewers
from clubsite.forms.recaps import RecapForm
from clubsite.http import Request, with_forecast
from clubsite.presenters.sessions import load_card, load_cards
from core.figures import percent
from core.moments import days_span, evening_of, evening_span, moment
from core.translation import number, signed
from ratings import odds, seasons, stats
from ratings.models import Season
from ratings.timeline import find_sessions, latest_moment

LISTED = 40


@for_viewers
def recap(request: Request) -> HttpResponse:
    form, zone = RecapForm(request.GET), request.club.zone
    form.is_valid()
    season = form.cleaned_data.get("season")
    day = form.cleaned_data.get("day") or evening_of(latest_moment() or moment(timezone.now()), zone)
    span = days_span(season.first_day, season.last_day, zone) if season else evening_span(day, zone)
    title = season.name if season else format_date(day)

    def summary(*_forecast: Any) -> dict[str, Any]:
        played, players = stats.counts(span)
        if not played:
            return {}
        facts = [(_("Sessions"), str(played)), (_("Players"), str(players)), *_highlights(span, season)]
        sessions, cut = [] if season else load_cards(find_sessions(LISTED, span=span)[::-1]), ""
        if sessions and played > LISTED:
            cut = _("Only the last %(count)s sessions are listed.") % {"count": LISTED}
        lines = filter(None, [cut, *(card.text for card in sessions)])
        text = [f"{request.club.name}: {title}", *map(": ".join, facts), "", *lines]
        return {"facts": facts, "sessions": sessions, "cut": cut, "text": "\n".join(text).strip()}

    context = {"form": form, "heading": title} | ({} if request.htmx else summary())
    return with_forecast(request, "recaps/recap.html", context, summary if request.htmx or odds.is_behind() else None)


def _highlights(span: range, season: Season | None) -> Iterator[tuple[str, str]]:
    if season:
        yield from ((_("Champion"), final.player.name) for final in seasons.champions().filter(season=season, game=0))
    climbers, rise = stats.biggest_climbers(span, season)
    if climbers:
        yield _("Biggest climber"), f"{', '.join(climbers)} {signed(rise)}"
    if (upset := odds.biggest_upset(span)) and (card := load_card(upset)):
        winners = [side for side in odds.chances_before(upset) if side.won]
        names = ", ".join(card.names.get(pk, "?") for side in winners for pk in side.players)
        values = {"name": names, "game": card.game, "chance": percent(sum(side.chance for side in winners))}
        yield _("Biggest upset"), _("%(name)s at %(game)s, with a chance of %(chance)s") % values
    for game, record in stats.records_broken(span):
        yield _("New record"), f"{game}, {number(record.score)} ({', '.join(record.names)})"
