"""Which ladders there are, and the settings that each is computed with."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from core.changelog import delete_logged, save_logged
from core.models import Club
from core.moments import day_start, days_span
from core.writes import write_lock
from matches.models import Game
from players.models import Member, Player
from ratings.models import Rules, Season, StartingRating
from ratings.replay import replay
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
        return {0: DEFAULT} | {rules.game_id or 0: rules.build() for rules in Rules.objects.order_by("pk")}

    @cached_property
    def seasons(self) -> dict[int, range]:
        """The moments of each open season."""
        stored = Season.objects.filter(closed=False)
        return {season.pk: days_span(season.first_day, season.last_day, self.zone) for season in stored}

    @cached_property
    def weights(self) -> dict[int, float]:
        """Of the games whose weight is not 1."""
        return dict(Game.objects.exclude(weight=1).values_list("pk", "weight"))

    @cached_property
    def _starts(self) -> dict[tuple[int, str, int], float]:
        rows = StartingRating.objects.order_by("pk").values_list("game", "system", "player", "rating")
        return {(game or 0, system, player): rating for game, system, player, rating in rows}

    @cached_property
    def _adult_at(self) -> dict[int, int]:
        rows = Player.objects.values_list("pk", "adult_on").exclude(adult_on=None)
        return {player: day_start(day, self.zone) for player, day in rows if day}

    def system(self, ladder: Ladder) -> System:
        return self.systems.get(ladder.game, self.systems[0])

    def weight(self, ladder: Ladder, game: int) -> float:
        return 1 if ladder.game else self.weights.get(game, 1)

    def replay(self, ladder: Ladder, states: dict[int, Contender], results: Iterable[Any]) -> Iterator[Any]:
        return replay(self.system(ladder), states, results, ladder.key, {} if ladder.game else self.weights)

    def ladders(self, game: int, at: int) -> list[Ladder]:
        """Those on which a session of this game at this moment counts."""
        seasons = [0, *(season for season, span in self.seasons.items() if at in span)]
        return [Ladder(each, season) for season in seasons for each in (0, game)]

    def contenders(self, ladder: Ladder, players: Iterable[int], latest: Iterable[Any] = ()) -> dict[int, Contender]:
        """The players' states: after their `latest` changes, or else as they start on the ladder."""
        known = {c.player: Contender(c.rating, c.deviation, c.volatility, c.sessions, c.wins, c.at) for c in latest}
        system, found = self.system(ladder), {}
        for player in players:
            start = None if ladder.season or player in known else self._starts.get((ladder.game, system.name, player))
            found[player] = known.get(player) or system.newcomer(start)
            if "junior" in system.reads:
                found[player].adult_at = self._adult_at.get(player)
        return found


def set_system(game: Game | None, system: System | None, actor: Member | None) -> None:
    """Choose the system of a game, or of the club. With None, the game follows the club again."""
    _set(Rules, {"game": game}, {"system": system.name, "parameters": vars(system)} if system else None, actor)


def set_starting_rating(player: Player, game: Game | None, rating: float | None, actor: Member | None) -> None:
    """Under the ladder's present system. With None, they start as usual again."""
    with write_lock():
        key = {"player": player, "game": game, "system": Rulebook().system(Ladder(game.pk if game else 0)).name}
        _set(StartingRating, key, None if rating is None else {"rating": rating}, actor)


def _set(model: Any, key: dict[str, Any], values: dict[str, Any] | None, actor: Member | None) -> None:
    with write_lock():
        stored = model.objects.filter(**key).last()
        if values:
            save_logged(model(pk=stored and stored.pk, **key, **values), actor)
        elif stored:
            delete_logged(stored, actor)
