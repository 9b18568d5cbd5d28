"""The calculator's state, which lives in its address."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django import forms
from django.http import QueryDict
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from clubsite.forms.fields import IdField, PlayersField
from clubsite.forms.rating_settings import Input, SystemInputs, read
from core.charts import Chart, Point
from core.figures import digits, percent
from core.messages import gettext_noop
from matches.fields import MAX_SCORE
from matches.models import Game
from matches.results import WALKED_OUT
from ratings.previews import Stake, Table
from ratings.systems import SYSTEMS
from ratings.systems.base import START, Contender, Parameter, System
from ratings.systems.classic import JUNIOR_UNTIL_RATING

MAX_PLAYERS = 12
PLAYERS = Parameter("n", gettext_noop("Players"), gettext_noop("How many sit at the table."), 2, MAX_PLAYERS)
# Each player's inputs, with their defaults. The first two serve every system, and the rest those that read them.
SEAT: dict[str, tuple[Parameter, float]] = {
    parameter.name: (parameter, default)
    for parameter, default in (
        (Parameter("rating", gettext_noop("Rating"), "", -1e6, 1e6), 0),
        (Parameter("score", gettext_noop("Score"), "", -MAX_SCORE, MAX_SCORE), 0),
        (Parameter("sessions", gettext_noop("Sessions before"), "", 0, 1e9), 30),
        (Parameter("junior", gettext_noop("Under 18"), "", 0, 1), 0),
        (Parameter("walked_out", gettext_noop("Walked out"), "", 0, 1), 0),
        (Parameter("deviation", gettext_noop("Deviation"), "", 1, 350), 350),
        (Parameter("volatility", gettext_noop("Volatility"), "", 0.0001, 0.1), 0.06),
    )
}
_ELO = "system=elo&k=32&d=400&w=1"
PRESETS = {
    gettext_noop("Three equals"): f"{_ELO}&rating=1000&score=3&rating=1000&score=2&rating=1000&score=1",
    gettext_noop("A winner who loses points"): f"{_ELO}&rating=1400&score=51&rating=1000&score=50&rating=1000&score=0",
    gettext_noop("The favourite wins"): "system=classic&k=20&d=400&rating=1600&score=1&rating=1400&score=0",
    gettext_noop("The outsider wins"): "system=classic&k=20&d=400&rating=1400&score=1&rating=1600&score=0",
    gettext_noop("1500 beats 1700"): "system=classic&k=20&d=400&rating=1500&score=1&rating=1700&score=0",
    gettext_noop("A fixed step"): "system=counter&step=20&rating=800&score=1&rating=800&score=0",
    gettext_noop("Glickman's example"): "system=glicko2&tau=0.5&rating=1500&deviation=200&score=1"
    "&rating=1400&deviation=30&score=0&rating=1550&deviation=100&score=2&rating=1700&deviation=300&score=2",
}


@dataclass
class SeatInputs:
    name: str
    inputs: list[Input]

    def value(self, name: str) -> Any:
        return next((each.value for each in self.inputs if each.parameter.name == name), None)

    def contender(self) -> Contender:
        """The calculator's session is at moment 0, so a junior comes of age after it."""
        state = {name: self.value(name) for name in ("rating", "deviation", "volatility")}
        return Contender(**state, sessions=int(self.value("sessions") or 0), adult_at=self.value("junior") or None)


class Calculator:
    def __init__(self, data: QueryDict, current: System) -> None:
        self.settings = SystemInputs.read(data, current, without="start")
        self.columns = [SEAT[name][0] for name in ("rating", "score", *self.settings.defaults.reads)]
        given = max(len(data.getlist("rating")), len(data.getlist("score")))
        self.players = read(PLAYERS, data.get("n"), given or 3)
        if self.players.value and self.players.value % 1:
            self.players.value, self.players.error = None, _("Enter a whole number.")
        size = int(self.players.value or min(max(given or 3, 2), MAX_PLAYERS))
        self.resized = size != given
        self.seats = [self._seat(data, number, 0 if given else size - number) for number in range(size)]
        self.sliders = [*self.settings.inputs, self.players]
        self.inputs = [*self.sliders, *(each for seat in self.seats for each in seat.inputs)]
        self.shown = self.sliders if self.resized else self.inputs  # Those that an update does not draw anew.

    def _seat(self, data: QueryDict, number: int, score: int) -> SeatInputs:
        def nth(name: str) -> str | None:
            return next(iter(data.getlist(name)[number:]), None)

        defaults = {name: default for name, (_, default) in SEAT.items()}
        defaults |= {"rating": self.settings.defaults.start, "score": score}
        inputs = [read(each, nth(each.name), defaults[each.name], number + 1) for each in self.columns]
        return SeatInputs((nth("name") or "")[:40], inputs)

    @cached_property
    def table(self) -> Table | None:
        system = self.settings.system
        if system is None or any(each.error for each in self.inputs):
            return None
        states = {number: seat.contender() for number, seat in enumerate(self.seats)}
        points = [WALKED_OUT if seat.value("walked_out") else seat.value("score") for seat in self.seats]
        return Table.of_singles(system, states, points)

    @cached_property
    def stakes(self) -> list[Stake]:
        return self.table.stakes() if self.table else []

    def rows(self) -> list[tuple[str, Stake, float, float]]:
        """Each player's label and figures, with the lengths of their two bars."""
        most = max(max(stake.fee, stake.earned) for stake in self.stakes) or 1
        return [
            (seat.name or str(stake.player + 1), stake, max(stake.fee / most, 0), max(stake.earned / most, 0))
            for seat, stake in zip(self.seats, self.stakes)
        ]

    def total(self) -> float:
        return sum(stake.change for stake in self.stakes)

    def curve(self) -> Chart | None:
        """Win chance against rating gap."""
        if self.table is None or lead_chance(self.table.system, 0) is None:
            return None
        system = self.table.system
        points = [Point(gap, 100 * (lead_chance(system, gap) or 0)) for gap in range(-600, 601, 40)]
        return Chart({"": points}, leads_in_words(system), lambda gap: f"{gap:+.0f}" if gap else "0", "%")


def with_system(data: QueryDict) -> QueryDict:
    """An address that has parameters but no system means the first system that has them, whichever the club uses."""
    known = {name: {each.name for each in system.parameters} for name, system in SYSTEMS.items()}
    given = data.keys() & set().union(*known.values()) - {START.name}
    data = data.copy()
    if given:
        data.setdefault("system", max(known, key=lambda name: len(given & known[name])))
    return data


def address_under(system: str, data: QueryDict) -> str:
    """The address of the same table under another system. Parameters stay behind: one system's K is not another's."""
    table = {name: values for name, values in data.lists() if name in (PLAYERS.name, "name", *SEAT)}
    return reverse("calculator", query={"system": system, **table})


def lead_chance(system: System, lead: float) -> float | None:
    """The chance of finishing ahead with a lead, between two players whose ratings are sure."""
    return system.chance([Contender(lead)], [Contender(0)])


def leads_in_words(system: System) -> str:
    chances = {f"p{lead}": percent(lead_chance(system, lead) or 0) for lead in (100, 200, 400)}
    text = _(
        "A lead of 100 points means a %(p100)s chance to finish ahead, 200 means %(p200)s, and 400 means %(p400)s."
    )
    return text % chances


def address_of(table: Table, names: Sequence[str], ages: bool) -> str | None:
    """The calculator's address for a table, unless it has teams, a walk-out, a weight or too many players.

    Without `ages`, which only organizers may see, a junior appears as a newcomer with the same K.
    """
    if table.weight != 1 or WALKED_OUT in table.points or not len(names) <= len(table.sides) <= MAX_PLAYERS:
        return None
    system = table.system
    values: list[tuple[str, Any]] = [(key, value) for key, value in vars(system).items() if key != "start"]
    for name, (player,), points in zip(names, table.sides, table.points):
        junior = player.is_junior(table.at) and player.rating < JUNIOR_UNTIL_RATING
        facts = {
            "sessions": 0 if junior and not ages else player.sessions,
            "junior": junior and ages,
            "deviation": system.deviation(player, table.at),
            "volatility": player.volatility,
            "walked_out": 0,
        }
        values += [("name", name), ("rating", player.rating), ("score", points)]
        values += [(key, facts[key]) for key in system.reads]
    texts = [(key, "" if value is None else value if key == "name" else digits(value)) for key, value in values]
    return reverse("calculator", query=[("system", system.name), *texts])


class FillForm(forms.Form):
    game = IdField(Game, gettext_lazy("Ladder"), gettext_lazy("Overall"))
    players = PlayersField(gettext_lazy("Players"), MAX_PLAYERS)
