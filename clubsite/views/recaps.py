"""The recap of an evening or a season, to print or to paste into the club's chat."""

from typing import Any

from django.http import HttpResponse
from django.template.defaultfilters import date as format_date
from django.utils import timezone
from django.utils.translation import gettext as _

from clubsite.access import for_viewers
from clubsite.forms.recaps import RecapForm
from clubsite.http import Request, with_forecast
from clubsite.presenters.sessions import Card, load_card, load_cards
from core.figures import percent
from core.moments import days_span, evening_of, evening_span, moment
from core.translation import number, signed
from players.models import Player
from ratings import odds, seasons, stats
from ratings.models import Season
from ratings.timeline import find_sessions, latest_moment

LISTED, RECORDS = 40, 10


@for_viewers
def recap(request: Request) -> HttpResponse:
    form, zone = RecapForm(request.GET), request.club.zone
    form.is_valid()
    season = form.cleaned_data.get("season")
    day = form.cleaned_data.get("day") or evening_of(latest_moment() or moment(timezone.now()), zone)
    span = days_span(season.first_day, season.last_day, zone) if season else evening_span(day, zone)
    title = season.name if season else format_date(day)

    def summary(*_forecast: Any) -> dict[str, Any]:
        facts = _facts(span, season)
        sessions = [] if season else load_cards(find_sessions(LISTED, span=span)[::-1])
        text = [f"{request.club.name}: {title}", *map(": ".join, facts), "", *map(_line, sessions)]
        return {"facts": facts, "sessions": sessions, "text": "\n".join(text).strip()}

    context = {"form": form, "heading": title} | ({} if request.htmx else summary())
    return with_forecast(request, "recaps/recap.html", context, summary if request.htmx or odds.is_behind() else None)


def _line(card: Card) -> str:
    results = (" ".join(filter(None, ["🏆" * row.won, row.name, number(row.seat.score)])) for row in card.rows)
    return f"{card.game}: {', '.join(results)}"


def _facts(span: range, season: Season | None) -> list[tuple[str, str]]:
    sessions, players = stats.counts(span)
    if not sessions:
        return []
    facts = [(_("Sessions"), str(sessions)), (_("Players"), str(players))]
    if season:
        facts += [(_("Champion"), final.player.name) for final in seasons.champions().filter(season=season, game=0)]
    if climber := stats.biggest_climber(span):
        name, rise = climber
        facts.append((_("Biggest climber"), f"{name} {signed(rise)}"))
    if (upset := stats.biggest_upset(span)) and (card := load_card(upset.session)):
        sides = zip(card.verdict.rated_sides, map(float, upset.chances.split()))
        side, chance = max(sides, key=lambda pair: pair[0].points or 0)
        winners = ", ".join(card.names[pk] for pk in side.players)
        values = {"name": winners, "game": card.game, "chance": percent(chance)}
        facts.append((_("Biggest upset"), _("%(name)s at %(game)s, with a chance of %(chance)s") % values))
    records = stats.records_broken(span)[:RECORDS]
    names = Player.names([record.player for record in records])
    return facts + [(_("New record"), f"{each.game}, {number(each.score)} ({names[each.player]})") for each in records]
