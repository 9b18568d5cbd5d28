"""The filters and tags that every template has. Anything larger than a word in a line is in templates/components/."""

import secrets

import segno
from django import template
from django.templatetags.static import static
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import mark_safe
from django.utils.translation import gettext as _

from clubsite.forms.session_form import as_fragment, rematch_of
from clubsite.presenters.sessions import Card
from core import charts, figures, moments
from core.translation import number, say, signed, tenths
from matches.pads import is_round
from ratings.leaderboards import Line
from ratings.previews import Stake

register = template.Library()
register.filter(say)
register.filter(moments.when)
register.filter(charts.polyline)
register.filter(charts.sparkline)
register.filter(number)
register.filter(signed)
register.filter(tenths)
register.filter(figures.percent)
register.filter("rating", lambda value: str(figures.whole(value)))
register.filter("thousandths", lambda value: number(round(value, 3)))
register.filter("coordinate", lambda percent: f"{percent:g}%")  # Unlike a number on the page, it is not localized.


@register.filter
def delta(change: float | None) -> str:
    """A rating change, coloured by its direction."""
    if change is None:
        return ""
    direction = "up" if round(change, 1) > 0 else "down" if round(change, 1) < 0 else "flat"
    return format_html('<span class="{}">{}</span>', direction, signed(change))


@register.filter
def part_label(label: str) -> str:
    return _("Round %(number)s") % {"number": label} if is_round(label) else label


@register.filter
def rank(line: Line) -> str:
    return format_html('<span class="token t{}">{}</span>', line.rank or 0, line.rank or "–")


@register.filter
def rated(state: Line | Stake) -> str:
    """A rating, with its deviation if the system has one."""
    markup = "<b>{}</b> <small>±{}</small>" if state.deviation else "<b>{}</b>"
    return format_html(markup, figures.whole(state.rating), figures.whole(state.deviation or 0))


@register.simple_tag
def icon(name: str) -> str:
    return format_html('<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', static("icons.svg"), name)


@register.inclusion_tag("components/guard.html", takes_context=True)
def form_guard(context: template.Context) -> dict[str, str]:
    """In a form, in place of `csrf_token`. See `clubsite.resends` and `clubsite.stale`."""
    return {"ticket": secrets.token_urlsafe(12), "seen": str(context["request"].seen) if context["is_member"] else ""}


@register.filter
def qr_code(url: str) -> str:
    return mark_safe(segno.make_qr(url, error="m").svg_inline(omitsize=True, light="#fff", border=3))  # noqa: S308


@register.filter
def missing_upsets(cards: list[Card]) -> str:
    """The address of the upset marks that were not known in time, if there are any."""
    missing = [card.pk for card in cards if card.upset is None and not card.verdict.unrated]
    return reverse("upset_marks", query={"session": missing}) if missing else ""


@register.filter
def play_again(card: Card) -> str:
    values = as_fragment(rematch_of(card.record), card.game, card.names)
    return reverse("new_session", query={"again": card.pk}, fragment=values)
