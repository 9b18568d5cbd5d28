"""Closing and reopening seasons."""

from collections import defaultdict
from datetime import date
from functools import partial

from django.db.models import Exists, OuterRef, QuerySet

from core.changelog import log, values_of
from core.models import Club, Entry
from core.moments import days_span
from core.writes import before_commit, write_lock
from matches.models import Game
from players.models import Member
from ratings.leaderboards import FIGURES, board
from ratings.ledger import Backlog
from ratings.models import FinalStanding, Season, Standing
from ratings.previews import board_after
from ratings.queries import rated_results
from ratings.rulebook import Ladder, Rulebook


def games_in(season: Season) -> dict[int, str]:
    """The names, by id, of the games that have a table in a season."""
    if season.closed:
        return dict(season.finals.exclude(game=0).values_list("game", "game_name").order_by("game_name").distinct())
    games = Game.objects.filter(Exists(Standing.objects.filter(ladder=OuterRef("pk") + Ladder(0, season.pk).key)))
    return dict(games.order_by("search").values_list("pk", "name"))


def close(club: Club, season: Season, actor: Member | None, as_before: bool = False) -> None:
    """Store the final tables, which later corrections leave as they are. `as_before` undoes a reopening instead."""
    with write_lock(), before_commit(Backlog) as backlog:
        backlog.run()  # The tables must have what was written earlier in this transaction.
        season.refresh_from_db()
        if season.closed:
            return
        as_before = as_before and season.finals.exists()
        before = values_of(season)
        if as_before:  # The tables belong to the dates that it had then.
            then = Entry.objects.about("season", season.pk).filter(before__closed=True)[0].before
            season.first_day, season.last_day = (date.fromisoformat(then[name]) for name in ("first_day", "last_day"))
            season.min_sessions = then["min_sessions"]
        else:
            season.finals.all().delete()
            for game, name in {0: "", **games_in(season)}.items():
                table = partial(FinalStanding, season=season, game=game, game_name=name)
                FinalStanding.objects.bulk_create(
                    table(player_id=line.player, rank=line.rank, **{each: getattr(line, each) for each in FIGURES})
                    for line in board(club, game, season)
                )
        season.closed = True
        season.save()
        log(
            actor,
            "season",
            season.pk,
            "restored" if as_before else "changed",
            before,
            values_of(season) | _titles(season),
        )


def reopen(season: Season, actor: Member | None) -> None:
    """The final tables stay out of sight until the season is closed again."""
    with write_lock():
        season.refresh_from_db()
        if season.closed:
            before, season.closed = values_of(season) | _titles(season), False
            season.save()
            log(actor, "season", season.pk, "changed", before, values_of(season))


def _titles(season: Season) -> dict[str, list[dict[str, int]]]:
    """For the change log."""
    return {"champions": [{"player": final.player_id} for final in stored_champions(season) if not final.game]}


def stored_champions(season: Season) -> QuerySet[FinalStanding]:
    """Those of a closed season, or of a reopened one when it was last closed."""
    return season.finals.filter(rank=1).select_related("player").order_by("pk")


def titles_at_stake(club: Club, season: Season) -> list[tuple[str, list[str], list[str]]]:
    """For each stored table: its game's name or "", its champions, and who would lead it if it were worked out now."""
    book, span = Rulebook(), days_span(season.first_day, season.last_day, club.zone)

    def leaders(game: int) -> list[str]:
        results = list(rated_results(game, span))
        lines = board_after(club, book, game, results, {row.player: False for row in results}, season)
        return [line.name for line in lines if line.rank == 1]

    stored = defaultdict(list)
    for final in stored_champions(season):
        stored[final.game, final.game_name].append(final.player.name)
    return [(name, champions, leaders(game)) for (game, name), champions in stored.items()]


def champions() -> QuerySet[FinalStanding]:
    return FinalStanding.objects.filter(rank=1, season__closed=True).select_related("player", "season").order_by("pk")
