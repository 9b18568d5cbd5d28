"""The filters and tags that every template has."""

import html
from datetime import datetime

import segno
from django import template
from django.template.defaulttags import querystring
from django.templatetags.static import static
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from clubsite.presenters.sessions import Card
from core import charts, figures, moments
from core.translation import say
from ratings.leaderboards import Line
from ratings.previews import Stake

register = template.Library()
register.filter("say", say)
register.filter("number", figures.number)
register.filter("signed", figures.signed)
register.filter("tenths", figures.tenths)
register.filter("percent", figures.percent)
register.filter("sparkline", charts.sparkline)
register.filter("bar", charts.bar)


@register.filter
def rating(value: float) -> str:
    return str(figures.whole(value))


@register.filter
def thousandths(value: float) -> str:
    return figures.number(round(value, 3))


@register.filter
def delta(change: float | None) -> SafeString:
    """A rating change, coloured by its direction."""
    if change is None:
        return SafeString()
    shown = round(change, 1)
    return mark_safe(
        f'<span class="{"up" if shown > 0 else "down" if shown < 0 else "flat"}">{figures.signed(change)}</span>'
    )


@register.filter
def when(at: int) -> datetime:
    return moments.when(at)


@register.simple_tag
def qr_code(url: str, label: str) -> SafeString:
    svg = segno.make_qr(url, error="m").svg_inline(omitsize=True, light="#fff", border=3)
    return format_html('<div class="qr" role="img" aria-label="{}">{}</div>', label, mark_safe(svg))


@register.simple_tag
def icon(name: str) -> SafeString:
    return format_html('<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', static("icons.svg"), name)


@register.simple_tag(takes_context=True)
def nav_link(context: template.Context, path: str, picture: str, label: str, style: str = "") -> SafeString:
    current = mark_safe(' aria-current="page"' if context["request"].path == path else "")
    return format_html('<a href="{}" class="{}"{}>{}{}</a>', path, style, current, icon(picture), label)


@register.filter
def rank(line: Line) -> SafeString:
    """A leaderboard line's rank, on a token."""
    return mark_safe(
        f'<span class="token t{line.rank:d}">{line.rank:d}</span>' if line.rank else '<span class="token">–</span>'
    )


@register.filter
def rated(state: Line | Stake) -> SafeString:
    """A rating, with its deviation if the system has one."""
    deviation = f" <small>±{figures.whole(state.deviation)}</small>" if state.deviation else ""
    return mark_safe(f"<b>{figures.whole(state.rating)}</b>{deviation}")


@register.filter
def stake_cells(stake: Stake) -> SafeString:
    """The table cells of a player's entry fee, earnings, change and new rating."""
    cells = figures.tenths(-stake.fee), figures.tenths(stake.earned), delta(stake.change), rated(stake)
    return mark_safe("".join([f'<td class="num">{cell}</td>' for cell in cells]))


@register.filter
def board_row(line: Line, me: int | None) -> SafeString:
    """A leaderboard's row. Built here, since a template takes five times as long over fifty of them."""
    moved = ""
    if line.moved:
        style, arrow = ("up", "▲") if line.moved > 0 else ("down", "▼")
        moved = f'<small class="{style}">{arrow}{abs(line.moved):d}</small>'
    own = ' class="me"' if line.player == me else ""
    return mark_safe(
        f'<tr{own}><td class="tight">{rank(line)}{moved}</td>'
        f'<th scope="row"><a href="/players/{line.player:d}/">{html.escape(line.name)}</a></th>'
        f'<td class="num">{charts.sparkline(line.trail)}{rated(line)}</td>'
        f'<td class="num">{delta(line.change)}</td><td class="num">{line.sessions:d}</td>'
        f'<td class="num">{line.wins:d}</td></tr>'
    )


@register.simple_tag(takes_context=True)
def sort_header(context: template.Context, key: str, label: str, style: str = "num") -> SafeString:
    address = querystring(context, sort=key or None, page=None)
    direction = "ascending" if key == "name" else "descending"
    current = format_html(' aria-sort="{}"', direction) if context["sort"] == key else ""
    return format_html('<th class="{}"{}><a href="{}">{}</a></th>', style, current, address or "?", label)


@register.filter
def results(card: Card) -> SafeString:
    """A session's seats on one line, winners in bold. Built here, since lists show a hundred of them."""
    seats = []
    for row in card.rows:
        text = html.escape(row.name) + (
            "" if row.seat.score is None else f' <span class="score">{figures.number(row.seat.score)}</span>'
        )
        change = "" if row.change is None else f" <small>{delta(row.change)}</small>"
        seats.append(f"<span><b>{text}</b>{change}</span>" if row.won else f"<span>{text}{change}</span>")
    return mark_safe(" ".join(seats))


@register.filter
def fetch_missing_upsets(sessions: list[Card]) -> SafeString:
    """Has the browser ask for the upset marks that were not known in time."""
    missing = "&amp;".join(
        f"session={each.pk:d}" for each in sessions if each.upset is None and not each.verdict.unrated
    )
    return mark_safe(
        missing and f'<div hx-get="/odds/upsets/?{missing}" hx-trigger="load" hx-target="this" data-quiet></div>'
    )
