"""Closing and reopening seasons."""

from functools import partial

from django.db.models import Exists, OuterRef, QuerySet

from core.changelog import save_logged
from core.models import Club
from core.writes import before_commit, write_lock
from matches.models import Game
from players.models import Member
from ratings.leaderboards import FIGURES, board
from ratings.ledger import Backlog
from ratings.models import FinalStanding, Season, Standing
from ratings.rulebook import Ladder


def games_in(season: Season) -> dict[int, str]:
    """The names, by id, of the games that have a table in a season."""
    if season.closed:
        return dict(season.finals.exclude(game=0).values_list("game", "game_name").order_by("game_name").distinct())
    games = Game.objects.filter(Exists(Standing.objects.filter(ladder=OuterRef("pk") + Ladder(0, season.pk).key)))
    return dict(games.order_by("search").values_list("pk", "name"))


def close(club: Club, season: Season, actor: Member | None) -> None:
    """Store the final tables. Later corrections leave them as they are."""
    with write_lock(), before_commit(Backlog) as backlog:
        backlog.run()  # The tables must have what was written earlier in this transaction.
        season.refresh_from_db()
        if season.closed:
            return
        for game, name in {0: "", **games_in(season)}.items():
            table = partial(FinalStanding, season=season, game=game, game_name=name)
            FinalStanding.objects.bulk_create(
                table(player_id=line.player, rank=line.rank, **{column: getattr(line, column) for column in FIGURES})
                for line in board(club, game, season)
            )
        season.closed = True
        save_logged(season, actor)


def reopen(season: Season, actor: Member | None) -> None:
    with write_lock():
        season.finals.all().delete()
        season.closed = False
        save_logged(season, actor)


def champions() -> QuerySet[FinalStanding]:
    return FinalStanding.objects.filter(rank=1).select_related("player", "season").order_by("pk")
