"""Where a session counts otherwise than it looks, so that the member can be told before it is stored."""

from dataclasses import replace

from core.messages import Phrase, gettext_noop
from matches import records as r
from matches.results import UNRATED, GameRules, Verdict, judge

_NOT_RATED = gettext_noop("This will not be rated. %(reason)s")
_BY_OUTCOME = gettext_noop("Not every player has a score or place, so this will count by win, draw and loss alone.")
_DISAGREE = gettext_noop("The results name different winners. This will count by “%(scoring)s”.")


def surprises(record: r.Record, rules: GameRules) -> dict[str, Phrase]:
    """At most one, under its name. That a session was set to be unrated, or that its game is, surprises nobody."""
    verdict, scoring = judge(record, rules), record.scoring or rules.scoring
    if (
        record.friendly
        or not rules.rated
        or record.status != r.FINISHED
        or (record.kind or rules.kind) != r.COMPETITIVE
    ):
        return {}
    if verdict.unrated:
        return {verdict.unrated: Phrase(_NOT_RATED, {"reason": Phrase(UNRATED[verdict.unrated])})}
    if verdict.scoring != scoring:
        return {"by_outcome": Phrase(_BY_OUTCOME)}
    # Scores may be noted beside places or outcomes, and need not decide.
    for other in {r.PLACES, r.OUTCOME} - {scoring}:
        otherwise = judge(replace(record, scoring=other), rules)
        if not otherwise.unrated and winners(otherwise) != winners(verdict):
            return {"disagree": Phrase(_DISAGREE, {"scoring": Phrase(r.SCORINGS[scoring])})}
    return {}


def winners(verdict: Verdict) -> list[bool]:
    return [side.outcome == r.WIN for side in verdict.sides]
