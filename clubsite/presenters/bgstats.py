"""A session as the link that BG Stats takes."""

import json
from datetime import UTC
from typing import Any
from urllib.parse import quote

from clubsite.presenters.sessions import Card, seat_name
from matches import records as r
from matches.fields import plain_number

ADDRESS = "https://app.bgstatsapp.com/createPlay.html?data="


def bgstats_link(card: Card, bgg_id: int | None, site: str) -> str:
    """BG Stats remembers whom each id stands for, so the ids name the site: a member may be in two clubs."""
    record, scoring = card.record, card.verdict.scoring
    sides = {id(seat): side for side in card.verdict.sides for seat in side.seats}
    players = []
    for number, seat in enumerate(record.seats):
        side = sides[id(seat)]
        score = next((each.score for each in (seat, *side.seats) if each.score is not None), None)
        player = {
            "name": seat_name(seat, card.names),
            "sourcePlayerId": f"{site}/{seat.player or f'{seat.role}-{number}'}",
            "score": None if score is None else plain_number(score),
            "rank": side.place,
            "role": seat.played_as,
        }
        players.append(_given(player) | {"winner": side.outcome == r.WIN, "startPlayer": seat.first})
    game = {
        "name": card.game,
        "sourceGameId": f"{site}/{record.game}",
        "bggId": bgg_id,
        "highestWins": scoring != r.LOWEST,
        "noPoints": all(seat.score is None for seat in record.seats),
    }
    play = {
        "sourceName": "Clubsite",
        "sourcePlayId": f"{site}/{card.pk}",
        "playDate": f"{record.played_at.astimezone(UTC):%Y-%m-%d %H:%M:%S}",
        "location": record.location,
        "durationMin": record.duration,
        "board": record.variant,
        "game": _given(game),
        "players": players,
    }
    return ADDRESS + quote(json.dumps(_given(play), ensure_ascii=False, separators=(",", ":")), safe="")


def _given(values: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value not in (None, "")}
