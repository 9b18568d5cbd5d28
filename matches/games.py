"""Saving a game, and choosing one from the shelf."""

from datetime import datetime
from math import inf
from typing import Any, NamedTuple

from django.db.models import Count, Max, Q

from core.messages import Refusal, gettext_noop
from core.roster import save_named
from core.writes import write_lock
from matches.facts import check_facts, stated_facts
from matches.models import Game, Session
from matches.pads import PAD, pad_of
from matches.records import Record
from players.models import Member

AT_HAND = Q(owned=True) | Q(brought_by__isnull=False)


def save_game(game: Game, actor: Member | None) -> Game:
    game.pad = PAD.clean(game.pad)
    check_facts(stated_facts(game))
    with write_lock():
        weight = Game.objects.filter(pk=game.pk).values_list("weight", flat=True).first()
        if game.weight != (1 if weight is None else weight) and actor and not actor.is_organizer:
            raise Refusal(gettext_noop("Only an organizer can weight a game."), "weight")
        return save_named(game, actor)


def change_game(pk: int, actor: Member | None, /, **values: Any) -> Game:
    with write_lock():
        game = Game.objects.get(pk=pk)
        for name, value in values.items():
            setattr(game, name, value)
        return save_game(game, actor)


def offer_pad(record: Record, actor: Member | None) -> None:
    """Give a game that has no pad the one that this session was scored on, if any."""
    if (pad := pad_of([record])) and not Game.objects.get(pk=record.game).has_pad:
        change_game(record.game, actor, **pad)


class Shelved(NamedTuple):
    game: Game
    played: int
    last: datetime | None
    sure: bool  # That it suits, rather than that it does not say.


def find_games(
    q: str = "",
    kind: str = "",
    players: int | None = None,
    minutes: int | None = None,
    at_hand: bool = False,
    sort: str = "",
) -> list[Shelved]:
    """The games that nothing rules out for this many players and minutes. Those that surely suit come first."""
    games = (
        Game.matching(q).select_related("brought_by").filter(Q(kind=kind) if kind else Q(), AT_HAND if at_hand else Q())
    )
    sessions = Session.objects.values_list("game").annotate(Count("pk"), Max("played_at"))
    played, found = {game: figures for game, *figures in sessions}, []
    for game in games:
        fits = [not players or players in game.sizes, not minutes or (game.minutes or 0) <= minutes]
        says = [not players or game.min_players or game.max_players, not minutes or game.minutes]
        if all(fits) and not (game.archived and (players or minutes)):
            count, last = played.get(game.pk, (0, None))
            found.append(Shelved(game, count, last, all(says)))

    def order(each: Shelved) -> tuple:
        by = (each.last.timestamp() if each.last else -inf) if sort == "unplayed" else -each.played
        return not each.sure, each.game.archived, by, each.game.search

    return sorted(found, key=order)
