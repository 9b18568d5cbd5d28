"""Scoring the forecast and the rating systems on the club's own history."""

from dataclasses import dataclass, replace
from functools import cache
from urllib.parse import urlencode

from django.utils.translation import gettext as _

from core.figures import digits
from core.moments import END
from core.translation import localized, tenths
from ratings.forecast.ladder import LadderPredictor
from ratings.forecast.measure import MIN_SESSIONS, Estimate, difference, estimate, session_gains
from ratings.forecast.model import Forecast
from ratings.odds import latest_rated, rated_sessions
from ratings.rulebook import OVERALL, Rulebook
from ratings.systems import DEFAULT, SYSTEMS
from ratings.systems.base import System
from ratings.systems.elo import GeneralizedElo

MOST_SESSIONS = 5000
"""The test uses this many of the latest rated sessions, which bounds its time."""

TRIED = {"k": (8, 16, 24, 32, 48, 64, 100), "w": (0.25, 0.5, 1, 1.5, 2, 3)}


@dataclass
class Report:
    scores: list[tuple[str, Estimate]]
    elo: GeneralizedElo
    best: GeneralizedElo
    lead: Estimate  # Of `best` over `elo`.

    @property
    def suggestion(self) -> str:
        """The best settings, as the parameters of an address."""
        return urlencode({"system": self.best.name, **vars(self.best)})

    @property
    def advice(self) -> str:
        if self.lead.sessions < MIN_SESSIONS:
            return _("The history is too short to tell. Keep your settings, and come back after more sessions.")
        numbers = {"k": self.best.k, "w": self.best.w, "own_k": self.elo.k, "own_w": self.elo.w}
        values = {name: localized(digits(value)) for name, value in numbers.items()}
        values |= {"lead": tenths(self.lead.gain), "error": tenths(self.lead.error)}
        if self.best == self.elo:
            return _("K %(k)s and W %(w)s, which generalized Elo has now, did best of those tried. Keep them.") % values
        if self.lead.clear:
            return _("Try K %(k)s and W %(w)s. They beat K %(own_k)s and W %(own_w)s by %(lead)s ± %(error)s.") % values
        text = _(
            "The history is too short to tell. K %(k)s and W %(w)s did best, but a lead of %(lead)s ± %(error)s "
            "may be luck. Keep your settings."
        )
        return text % values


def backtest() -> Report:
    first = latest_rated(MOST_SESSIONS)[0]
    sessions = [session for _pk, session in rated_sessions(range(first, END))][-MOST_SESSIONS:]

    @cache
    def gains(system: System) -> list[float]:
        return session_gains(LadderPredictor(system), sessions)

    own = Rulebook().system(OVERALL)
    systems = [own if type(own) is kind else kind() for kind in SYSTEMS.values()]
    scores = [(_("The forecast"), estimate(session_gains(Forecast(), sessions)))] + [
        (_(system.label), estimate(gains(system)))
        for system in systems
        if system.chance([system.newcomer()], [system.newcomer()]) is not None
    ]
    best = elo = own if isinstance(own, GeneralizedElo) else DEFAULT
    for name in ("k", "w", "k"):
        tried = [replace(best, **{name: value}) for value in TRIED[name]]
        best = max(best, *tried, key=lambda each: sum(gains(each)))
    return Report(scores, elo, best, difference(gains(best), gains(elo)))
