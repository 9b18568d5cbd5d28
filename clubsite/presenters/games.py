"""Games, ready to be shown."""

from typing import Any

from django.db.models import Q

from matches import terms
from matches.models import Game, Term
from ratings.detail_stats import games_with_starters


def game_details() -> dict[str, dict[str, Any]]:
    """For the logging form, which must have it all before the connection goes: what each game has used, by its name."""
    found: dict[int, dict[str, Any]] = terms.vocabulary(Term.objects.exclude(field="parts"))
    for pk in games_with_starters():
        found[pk]["first"] = True
    for pk, pad, rounds in Game.objects.filter(~Q(pad="") | Q(pad_rounds=True)).values_list("pk", "pad", "pad_rounds"):
        found[pk] |= {"pad": pad, "rounds": rounds}
    return {name: found[pk] for pk, name in Game.objects.values_list("pk", "name") if pk in found} if found else {}
