"""Charts, drawn as SVG on the server. Colours and type come from the stylesheet.

Marks are placed in percent and only the lines are stretched, so text keeps its size at any width.
"""

from collections.abc import Callable, Sequence
from math import ceil, floor, log10
from typing import NamedTuple

from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe


class Point(NamedTuple):
    x: float
    y: float
    label: str = ""
    url: str = ""


class Series(NamedTuple):
    name: str
    points: Sequence[Point]


def _scale(low: float, high: float, start: float, end: float) -> Callable[[float], float]:
    return lambda value: start + (end - start) * ((value - low) / (high - low) if high > low else 0.5)


def _ticks(low: float, high: float) -> list[int]:
    """Three to six round numbers that span a range."""
    rough = max(high - low, 4) / 4
    power = 10 ** floor(log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
    return [step * n for n in range(floor(low / step), ceil(high / step) + 1)]


def sparkline(values: Sequence[float]) -> SafeString:
    """A decoration: the figures that it sums up stand beside it."""
    if len(values) < 2:
        return SafeString()
    y = _scale(min(values), max(values), 18, 2)
    points = " ".join([f"{60 * n // (len(values) - 1)},{y(value):.0f}" for n, value in enumerate(values)])
    return mark_safe(f'<svg class="spark" viewBox="0 0 60 20" aria-hidden="true"><polyline points="{points}"/></svg>')


def bar(share: float, style: str = "") -> SafeString:
    """A decoration too, filled from 0 to 1."""
    width = 100 * min(max(share, 0), 1)
    return mark_safe(
        f'<svg class="bar {escape(style)}" aria-hidden="true"><rect width="{width:.1f}%" height="100%" rx="3"/></svg>'
    )


def line_chart(series: Sequence[Series], summary: str, x_label: Callable[[float], str], unit: str = "") -> SafeString:
    """Lines over shared axes, with `summary` as the text alternative and a legend if there are several.

    A point with a `url` is a link for the pointer. Pages offer the same links in a table, for the keyboard.
    """
    every = [point for one in series for point in one.points]
    if not every:
        return SafeString()
    first, last = min(p.x for p in every), max(p.x for p in every)
    ticks = _ticks(min(p.y for p in every), max(p.y for p in every))
    x, y = _scale(first, last, 0, 100), _scale(ticks[0], ticks[-1], 100, 0)
    marks = [
        f'<line x2="100%" y1="{y(t):.1f}%" y2="{y(t):.1f}%"/>'
        f'<text class="y" x="-6" y="{y(t):.1f}%">{t}{escape(unit)}</text>'
        for t in ticks
    ]
    labels = {
        x_label(value): (value, edge)
        for value, edge in (((first + last) / 2, "middle"), (first, "start"), (last, "end"))
    }
    marks += [
        f'<text x="{x(value):.0f}%" y="100%" dy="20" text-anchor="{edge}">{escape(label)}</text>'
        for label, (value, edge) in labels.items()
    ]
    for number, one in enumerate(series):
        path = " ".join([f"{x(p.x):.1f},{y(p.y):.1f}" for p in one.points])
        marks.append(
            f'<g class="s{number}"><svg viewBox="0 0 100 100" preserveAspectRatio="none">'
            f'<polyline points="{path}"/></svg>'
        )
        marks += [
            f'<a href="{escape(p.url)}" tabindex="-1"><title>{escape(p.label)}</title>'
            f'<circle cx="{x(p.x):.1f}%" cy="{y(p.y):.1f}%" r="2.5"/></a>'
            for p in one.points
            if p.url
        ]
        marks.append("</g>")
    legend = "".join(
        f'<li class="s{number}"><svg aria-hidden="true"><polyline points="0,5 28,5"/></svg>{escape(one.name)}</li>'
        for number, one in enumerate(series)
    )
    return mark_safe(
        f'<div class="chart"><p class="sr">{escape(summary)}</p><svg aria-hidden="true">{"".join(marks)}</svg></div>'
        + (f'<ul class="legend">{legend}</ul>' if len(series) > 1 else "")
    )
