"""The rating systems. To add one, write its module and name its class here."""

from ratings.systems import base, classic, counter, elo, glicko2

SYSTEMS: dict[str, type[base.System]] = {
    system.name: system for system in (elo.GeneralizedElo, classic.ClassicElo, counter.Counter, glicko2.Glicko2)
}
DEFAULT = elo.GeneralizedElo()
