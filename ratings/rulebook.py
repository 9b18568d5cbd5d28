"""Which ladders there are, and the settings that each is computed with."""

from collections.abc import Collection
from functools import cached_property
from typing import NamedTuple
from zoneinfo import ZoneInfo

from core.models import Club
from core.moments import day_start, days_span
from core.queries import query
from ratings.models import Rules, Season
from ratings.systems import DEFAULT
from ratings.systems.base import Contender, System


class Ladder(NamedTuple):
    """One list of ratings: a game's or (0) the overall one, in a season or (0) for all time."""

    game: int = 0
    season: int = 0

    @property
    def key(self) -> int:
        return self.season << 32 | self.game

    @classmethod
    def of(cls, key: int) -> "Ladder":
        return cls(key & 0xFFFFFFFF, key >> 32)


OVERALL = Ladder()


class Rulebook:
    """The settings, each read once when first needed."""

    @cached_property
    def zone(self) -> ZoneInfo:
        return Club.objects.load().zone

    @cached_property
    def systems(self) -> dict[int, System]:
        """By game, for those with their own, and the club's under 0."""
        stored = Rules.objects.raw("SELECT * FROM ratings_rules ORDER BY id")
        return {0: DEFAULT} | {rules.game_id or 0: rules.build() for rules in stored}

    @cached_property
    def seasons(self) -> dict[int, range]:
        """The moments of each open season."""
        stored = Season.objects.raw("SELECT * FROM ratings_season WHERE NOT closed")
        return {season.pk: days_span(season.first_day, season.last_day, self.zone) for season in stored}

    @cached_property
    def _starts(self) -> dict[tuple[int, str, int], float]:
        rows = query("SELECT game_id, system, player_id, rating FROM ratings_startingrating ORDER BY id")
        return {(game or 0, system, player): rating for game, system, player, rating in rows}

    @cached_property
    def _adult_at(self) -> dict[int, int]:
        rows = query("SELECT id, adult_on FROM players_player WHERE adult_on IS NOT NULL")
        return {player: day_start(day, self.zone) for player, day in rows}

    def system(self, ladder: Ladder) -> System:
        return self.systems.get(ladder.game, self.systems[0])

    def ladders(self, game: int, at: int) -> list[Ladder]:
        """Those on which a session of this game at this moment counts."""
        seasons = [0, *(season for season, span in self.seasons.items() if at in span)]
        return [Ladder(each, season) for season in seasons for each in (0, game)]

    def contenders(self, ladder: Ladder, players: Collection[int], known: dict[int, Contender]) -> dict[int, Contender]:
        """The players' states: as `known`, or else as they start on the ladder."""
        system, found = self.system(ladder), {}
        for player in players:
            found[player] = known.get(player) or system.newcomer(
                None if ladder.season else self._starts.get((ladder.game, system.name, player))
            )
            if "junior" in system.reads:
                found[player].adult_at = self._adult_at.get(player)
        return found
