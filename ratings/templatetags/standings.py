"""Drawing leaderboard lines and rating changes."""

import html

from django import template
from django.template.defaulttags import querystring
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from core import charts, figures
from core.templatetags.club import delta
from ratings.boards import Line
from ratings.trials import Stake

register = template.Library()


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
