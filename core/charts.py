"""Where a chart's marks go. They are placed in percent and only lines are stretched, so text keeps its size."""

from collections.abc import Callable, Iterable, Sequence
from math import ceil, floor, log10
from typing import NamedTuple


class Point(NamedTuple):
    x: float
    y: float
    label: str = ""
    url: str = ""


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
        self.lines = [(name, [Point(x(p.x), y(p.y), p.label, p.url) for p in line]) for name, line in lines.items()]


def polyline(points: Iterable[Point]) -> str:
    return " ".join([f"{point.x:g},{point.y:g}" for point in points])


def sparkline(values: Sequence[float]) -> str:
    """Two or more values as a line in a box of 60 by 20."""
    x, y = _scale(0, len(values) - 1, 0, 60), _scale(min(values), max(values), 18, 2)
    return polyline(Point(x(number), y(value)) for number, value in enumerate(values))


def _scale(low: float, high: float, start: float, end: float) -> Callable[[float], float]:
    return lambda value: round(start + (end - start) * ((value - low) / (high - low) if high > low else 0.5), 1)


def _ticks(low: float, high: float) -> list[int]:
    """Three to six round numbers that span a range."""
    rough = max(high - low, 4) / 4
    power = 10 ** floor(log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
    return [step * n for n in range(floor(low / step), ceil(high / step) + 1)]
