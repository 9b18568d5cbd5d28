"""The fixed-step counter: the same points for every win, whoever the rival was."""

from dataclasses import dataclass

from core.messages import gettext_noop
from matches.results import WALKED_OUT
from ratings.systems import base
from ratings.systems.base import Parameter, Points, Sides, Step


@dataclass(frozen=True)
class Counter(base.System):
    name = "counter"
    label = gettext_noop("Fixed-step counter")
    summary = gettext_noop(
        "A win adds a fixed step and a loss takes one away, whoever the rival was. It rewards playing often, "
        "and never goes below zero."
    )
    formula = gettext_noop(
        "The earnings are the step × the share of rivals beaten. The entry fee is the step × the share lost to, "
        "plus the penalty for walking out, and never more than the player has."
    )
    parameters = (
        Parameter("step", gettext_noop("Step"), gettext_noop("What a win adds and a loss takes away."), 1, 100),
        Parameter("penalty", gettext_noop("Walk-out penalty"), gettext_noop("What walking out costs on top."), 0, 100),
        base.START,
    )
    reads = ("walked_out",)

    start: float = 800
    step: float = 20
    penalty: float = 15

    def rate(self, sides: Sides, points: Points, at: int = 0, weight: float = 1) -> list[Step]:
        steps: list[Step] = []
        for side, own, beaten, lost_to in zip(sides, points, *self.working(sides, points).values()):
            earned = self.step * beaten
            fee = self.step * lost_to + (self.penalty if own == WALKED_OUT else 0)
            for member in side:
                purse = member.rating + earned
                steps.append((max(0.0, purse - fee), min(fee, purse), earned, None, None))
        return steps

    def working(self, sides: Sides, points: Points, at: int = 0) -> dict[str, list[float]]:
        rivals = len(points) - 1
        return {
            gettext_noop("Share of rivals beaten"): [sum(own > other for other in points) / rivals for own in points],
            gettext_noop("Share lost to"): [sum(own < other for other in points) / rivals for own in points],
        }
