"""Where a chart's marks go. They are placed in percent and only lines are stretched, so text keeps its size."""

from bisect import bisect
from collections.abc import Callable, Iterable, Sequence
from math import ceil, dist, floor, log10
from typing import NamedTuple

GAP = 1.8
"""The least distance between two linked points. On a phone it is about the width of a dot."""
REACH = 4.0
"""How far from a linked point a tap still opens it, if no other is near."""


class Point(NamedTuple):
    x: float
    y: float
    label: str = ""
    url: str = ""
    reach: float = 0


class Chart:
    """Named lines over shared axes, with `summary` as the text alternative. All its points are in percent."""

    def __init__(
        self, lines: dict[str, list[Point]], summary: str, x_label: Callable[[float], str], unit: str = ""
    ) -> None:
        xs, ys = ([getattr(point, axis) for points in lines.values() for point in points] for axis in "xy")
        ticks, first, last = _ticks(min(ys), max(ys)), min(xs), max(xs)
        x, y = _scale(first, last, 0, 100), _scale(ticks[0], ticks[-1], 100, 0)
        self.summary = summary
        self.y_axis = [Point(0, y(tick), f"{tick}{unit}") for tick in ticks]
        anchors = {"middle": (first + last) / 2, "start": first, "end": last}
        self.x_axis = list({x_label(at): (x_label(at), x(at), anchor) for anchor, at in anchors.items()}.values())
        placed = {p: Point(x(p.x), y(p.y), p.label, p.url) for line in lines.values() for p in line}
        linked = sorted((p for p in placed if p.url), key=lambda p: p.x)
        placed.update(zip(linked, _set_apart([placed[p] for p in linked])))
        self.lines = [(name, [placed[p] for p in line]) for name, line in lines.items()]


def polyline(points: Iterable[Point]) -> str:
    return " ".join([f"{point.x:g},{point.y:g}" for point in points])


def sparkline(values: Sequence[float]) -> str:
    """Two or more values as a line in a box of 60 by 20."""
    x, y = _scale(0, len(values) - 1, 0, 60), _scale(min(values), max(values), 18, 2)
    return polyline(Point(x(number), y(value)) for number, value in enumerate(values))


def _set_apart(points: Sequence[Point]) -> list[Point]:
    """Move each point right of the earlier ones that it would cover, and let it reach halfway to its nearest."""
    xs: list[float] = []
    for point in points:
        x = max([point.x, *xs[-1:]])
        near = range(bisect(xs, x - GAP), len(xs))
        xs.append(max([x, *(xs[n] + GAP for n in near if abs(points[n].y - point.y) < GAP)]))
    xs = list(map(_scale(0, max([100, *xs]), 0, 100), xs))
    spots = [(x, point.y) for x, point in zip(xs, points)]

    def reach(own: int) -> float:
        near = range(bisect(xs, xs[own] - 2 * REACH), bisect(xs, xs[own] + 2 * REACH))
        return min([REACH, *(dist(spots[own], spots[n]) / 2 for n in near if n != own)])

    return [point._replace(x=xs[n], reach=reach(n)) for n, point in enumerate(points)]


def _scale(low: float, high: float, start: float, end: float) -> Callable[[float], float]:
    return lambda value: round(start + (end - start) * ((value - low) / (high - low) if high > low else 0.5), 1)


def _ticks(low: float, high: float) -> list[int]:
    """Three to six round numbers that span a range."""
    rough = max(high - low, 4) / 4
    power = 10 ** floor(log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
    return [step * n for n in range(floor(low / step), ceil(high / step) + 1)]
