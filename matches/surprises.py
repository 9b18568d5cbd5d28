"""Where a session counts otherwise than it looks, so that the person can be told before they save."""

from dataclasses import replace
from typing import NamedTuple

from core.messages import Phrase, gettext_noop
from core.names import name_key
from matches import records as r
from matches.models import Game, each_record
from matches.pads import PAD
from matches.results import RESULT_FIELD, UNRATED, GameRules, Verdict, judge
from matches.terms import Speller
from players.models import Player

_NOT_RATED = gettext_noop("This will not be rated. %(reason)s")
_LACKING = {
    "score": gettext_noop("Not every player has a score."),
    "place": gettext_noop("This game goes by places, and not every player has one."),
    "outcome": gettext_noop("Choose the winner, or a draw, under Result."),
}
_BY_OUTCOME = gettext_noop("Not every player has a score or place, so this will count by win, draw and loss alone.")
_DISAGREE = gettext_noop("The results name different winners. This will count by “%(scoring)s”.")


class Surprise(NamedTuple):
    name: str
    phrase: Phrase


def find_surprise(record: r.Record, rules: GameRules) -> Surprise | None:
    """That a session was set to be unrated, or that its game is, surprises nobody."""
    verdict, scoring = judge(record, rules), record.scoring or rules.scoring
    if (
        record.friendly
        or not rules.rated
        or record.status != r.FINISHED
        or (record.kind or rules.kind) != r.COMPETITIVE
    ):
        return None
    if verdict.unrated:
        reason = _LACKING[RESULT_FIELD[verdict.scoring]] if verdict.unrated == "no_result" else UNRATED[verdict.unrated]
        return Surprise(verdict.unrated, Phrase(_NOT_RATED, {"reason": Phrase(reason)}))
    if verdict.scoring != scoring:
        return Surprise("by_outcome", Phrase(_BY_OUTCOME))
    # Scores may be noted beside places or outcomes, and need not decide.
    for other in {r.PLACES, r.OUTCOME} - {scoring}:
        otherwise = judge(replace(record, scoring=other), rules)
        if not otherwise.unrated and _winners(otherwise) != _winners(verdict):
            return Surprise("disagree", Phrase(_DISAGREE, {"scoring": Phrase(r.SCORINGS[scoring])}))
    return None


def lost_parts(before: r.Record, after: r.Record) -> Surprise | None:
    """An edit of a score alone drops that seat's parts."""
    if not any(seat.parts for seat in before.seats):
        return None
    pairs = r.counterparts([seat.to_json() for seat in after.seats], before.seats).items()
    seats = [(after.seats[now], before.seats[was]) for now, was in pairs]
    lost = [seat for seat, old in seats if old.parts and not seat.parts and seat.score != old.score]
    names = Player.names(seat.player for seat in lost if seat.player)
    text = gettext_noop("A new score no longer matches the score pad, so these lose their parts: %(names)s.")
    listed = ", ".join(names.get(seat.player or 0, "?") for seat in lost)
    return Surprise("parts", Phrase(text, {"names": listed})) if lost else None


def points_off_pad(record: r.Record, pad: str) -> Surprise | None:
    """In categories that the game has never had. Most likely they were typed while another game was chosen."""
    if not (labels := _not_on(pad, r.labels_of(record.seats))):
        return None
    speller = Speller([record.game], from_before=False)
    for label in labels:
        speller.spell(record.game, "parts", label)
    text = gettext_noop("These have points, and are not on this game's score pad: %(labels)s.")
    listed = ", ".join(term.name for term in speller.new)
    return Surprise("off_pad", Phrase(text, {"labels": listed})) if listed else None


def lost_categories(before: str, after: str) -> Surprise | None:
    text = gettext_noop("This takes these off the game's score pad, for everyone: %(labels)s.")
    listed = ", ".join(_not_on(after, PAD.texts(before)))
    return Surprise("less_pad", Phrase(text, {"labels": listed})) if listed else None


def _not_on(pad: str, labels: list[str]) -> list[str]:
    keys = set(map(name_key, PAD.texts(pad)))
    return [label for label in labels if name_key(label) not in keys]


def _winners(verdict: Verdict) -> list[bool]:
    return [side.outcome == r.WIN for side in verdict.sides]


def sessions_lost(game: Game, old: GameRules) -> int:
    """How many of its sessions are rated under the old rules, and not under its own."""
    records = each_record(game.sessions.values_list("pk", flat=True))
    return sum(not judge(each, old).unrated and bool(judge(each, game.rules).unrated) for _pk, each in records)
