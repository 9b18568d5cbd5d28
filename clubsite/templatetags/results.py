import html

from django import template
from django.utils.safestring import SafeString, mark_safe

from clubsite.pages.played import Played
from core.templatetags.club import delta, number

register = template.Library()


@register.filter
def results(played: Played) -> SafeString:
    """A session's seats on one line, winners in bold. Built here, since lists show a hundred of them."""
    seats = []
    for row in played.rows:
        text = html.escape(row.name) + (
            "" if row.seat.score is None else f' <span class="score">{number(row.seat.score)}</span>'
        )
        change = "" if row.change is None else f" <small>{delta(row.change)}</small>"
        seats.append(f"<span><b>{text}</b>{change}</span>" if row.won else f"<span>{text}{change}</span>")
    return mark_safe(" ".join(seats))


@register.filter
def fetch_missing_upsets(sessions: list[Played]) -> SafeString:
    """Has the browser ask for the upset marks that were not known in time."""
    missing = "&amp;".join(
        f"session={each.pk:d}" for each in sessions if each.upset is None and not each.verdict.unrated
    )
    return mark_safe(
        missing and f'<div hx-get="/odds/upsets/?{missing}" hx-trigger="load" hx-target="this" data-quiet></div>'
    )
