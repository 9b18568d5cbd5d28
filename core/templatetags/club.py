"""The filters and tags that every template has."""

from datetime import datetime

import segno
from django import template
from django.templatetags.static import static
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from core import charts, figures, moments
from core.words import say

register = template.Library()
register.filter("say", say)
register.filter("signed", figures.signed)
register.filter("tenths", figures.tenths)
register.filter("percent", figures.percent)
register.filter("sparkline", charts.sparkline)
register.filter("bar", charts.bar)


@register.filter
def rating(value: float) -> str:
    return str(figures.whole(value))


@register.filter
def number(value: float | None) -> str:
    """A score or a setting, with the decimals that it has."""
    return "" if value is None else figures.localized(figures.digits(value))


@register.filter
def thousandths(value: float) -> str:
    return number(round(value, 3))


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
