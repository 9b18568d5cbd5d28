"""What a game can say of itself besides its rules. Its form, the API, the export and imports all go by these."""

from collections.abc import Iterable, Mapping
from typing import Any

from core.messages import Refusal, gettext_noop
from matches import records as r
from matches.fields import Field, Flag, Number, Whole
from matches.pads import PAD

MAX_BGG_ID = 99_999_999
FACTS: dict[str, Field] = {
    "weight": Number(gettext_noop("The game's weight"), 0, r.MAX_WEIGHT),
    "min_players": Whole(gettext_noop("Fewest players"), 1, r.MAX_SEATS),
    "max_players": Whole(gettext_noop("Most players"), 1, r.MAX_SEATS),
    "minutes": Whole(gettext_noop("Usual minutes"), 1, r.MAX_MINUTES),
    "bgg_id": Whole(gettext_noop("Number on BoardGameGeek"), 1, MAX_BGG_ID),
    "owned": Flag(gettext_noop("The club owns it")),
    "pad": PAD,
    "pad_rounds": Flag(gettext_noop("The score pad has rounds")),
}
UNSTATED = dict.fromkeys(FACTS) | {"weight": 1.0, "owned": False, "pad": "", "pad_rounds": False}


def stated_facts(game: Any) -> dict[str, Any]:
    return {name: value for name, unstated in UNSTATED.items() if (value := getattr(game, name)) != unstated}


def lacking_facts(game: Any, facts: Mapping[str, Any], kept: Iterable[str] = ()) -> dict[str, Any]:
    """Those that a game does not state, less those to be `kept` as they are.

    A range of players, like a pad, is taken whole or not at all.
    """
    taken = {*kept, *stated_facts(game)} | ({"brought_by"} if game.brought_by_id else set())
    for pair in ("min_players", "max_players"), ("pad", "pad_rounds"):
        if taken.intersection(pair):
            taken.update(pair)
    return {name: value for name, value in facts.items() if name not in taken and value != UNSTATED.get(name)}


def check_facts(facts: Mapping[str, Any]) -> None:
    for name, value in facts.items():
        FACTS[name].check(value, name)
    if facts.get("min_players", 1) > facts.get("max_players", r.MAX_SEATS):
        raise Refusal(gettext_noop("The most players cannot be fewer than the fewest."), "max_players")
