"""How a game is won and how a play was scored, as far as scores, ranks and winner flags bear it out."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from matches import records as r
from matches.results import GameRules, Side, given_results, sides_of
from transfer.readers.cells import OUTCOME_NUMBERS

DIRECTIONS = (r.HIGHEST, r.LOWEST)


def reads_like_places(numbers: Sequence[float | None]) -> bool:
    """Like 2, 1, 3. A few places may be missing, as those of guests are."""
    return 1 in numbers and set(numbers) <= set(range(1, len(numbers) + 3))


def propose(records: list[r.Record]) -> GameRules:
    """The rules that suit most of a game's plays."""
    votes: Counter[str] = Counter()
    for record in records:
        seats = record.seats
        if not any(seat.outcome or seat.place for seat in seats):
            votes["scores"] += any(seat.score is not None for seat in seats)
        elif len(seats) > 1:
            sides = sides_of(seats)
            outcomes = {seat.outcome for seat in seats}
            if outcomes == {r.WIN}:
                votes["together"] += 1
            elif outcomes == {r.LOSS}:
                votes["scores"] += any(seat.score for seat in seats)
            else:
                votes["apart"] += 1
                votes.update(agreeing(record) or [r.PLACES if _ranks(sides) else r.OUTCOME])
    if votes["together"] > votes["apart"]:
        return GameRules(r.COOPERATIVE, r.OUTCOME)
    if votes[r.HIGHEST] or votes[r.LOWEST] or votes["scores"]:
        return GameRules(scoring=max(DIRECTIONS, key=votes.__getitem__))
    return GameRules(scoring=max((r.HIGHEST, r.OUTCOME, r.PLACES), key=votes.__getitem__))


def agreeing(record: r.Record) -> list[str] | None:
    """The directions of scoring that its winners or places bear out. None unless it has both those and all scores."""
    if not any(seat.outcome or seat.place for seat in record.seats) or len(sides := sides_of(record.seats)) < 2:
        return None
    scores, winners = _merits(sides, r.HIGHEST), _winners(sides)
    if not scores or len(winners) == len(sides):
        return None
    merits = {r.HIGHEST: scores, r.LOWEST: [-score for score in scores]}
    return [way for way in DIRECTIONS if _scores_decide(sides, merits[way], winners)]


def settle(record: r.Record, rules: GameRules) -> str:
    """Cut a play's results down to those that count under its game's rules, and return the scoring they need."""
    scoring, seats = record.scoring or rules.scoring, record.seats
    if not any(seat.outcome or seat.place for seat in seats):
        _recast_scores(seats, scoring)
        return scoring
    kind = record.kind or rules.kind
    if kind != r.COMPETITIVE or len(seats) == 1:
        for seat in seats:
            seat.place = None
            if kind == r.COMPETITIVE and seat.outcome == r.LOSS:
                seat.outcome = ""  # Alone at a competitive game, not being marked the winner says nothing.
        return scoring

    sides = sides_of(seats)
    winners = _winners(sides)
    merits = _merits(sides, scoring) if scoring in DIRECTIONS else []
    if _scores_decide(sides, merits, winners):
        tied = merits.count(max(merits))
        for seat in seats:
            seat.place, seat.outcome = None, ""
        for side in winners if len(winners) < tied else ():
            for seat in side.seats:
                seat.tiebreak = True
        return scoring
    flagged = any(seat.outcome for seat in seats)
    if (ranks := _ranks(sides)) and not (flagged and merits):
        for side, rank in zip(sides, ranks):
            for seat in side.seats:
                seat.place, seat.outcome = 1 + sum(other < rank for other in ranks), ""
        return r.PLACES
    if not flagged and all(seat.place for seat in seats) and len({seat.place for seat in seats}) == 1:
        return r.PLACES
    drawn = {id(side) for side in sides if any(seat.outcome == r.DRAW for seat in side.seats)}
    won = set(map(id, winners))
    for side in sides:
        outcome = r.WIN if id(side) in won else r.DRAW if id(side) in drawn else r.LOSS if won or drawn else ""
        for seat in side.seats:
            seat.place, seat.outcome = None, outcome
    return r.OUTCOME


def _recast_scores(seats: list[r.Seat], scoring: str) -> None:
    """In a game of places or outcomes, bare numbers are those."""
    if scoring == r.PLACES and reads_like_places([seat.score for seat in seats]):
        for seat in seats:
            seat.score, seat.place = None, int(seat.score or 0)
    elif scoring == r.OUTCOME and all(seat.score in OUTCOME_NUMBERS for seat in seats):
        for seat in seats:
            seat.score, seat.outcome = None, OUTCOME_NUMBERS[seat.score or 0]


def _merits(sides: list[Side], scoring: str) -> list[float]:
    """Each side's one result, higher being better. Empty unless every side has one and not all are 0."""
    given = [given_results(side, scoring) for side in sides]
    merits = [results.pop() for results in given if len(results) == 1]
    return merits if len(merits) == len(sides) and any(merits) else []


def _ranks(sides: list[Side]) -> list[float]:
    """Each side's rank. Empty unless every side has one and they differ."""
    ranks = [-merit for merit in _merits(sides, r.PLACES)]
    return ranks if len(set(ranks)) > 1 else []


def _winners(sides: list[Side]) -> list[Side]:
    if any(seat.outcome for side in sides for seat in side.seats):
        return [side for side in sides if any(seat.outcome == r.WIN for seat in side.seats)]
    return [side for side in sides if any(seat.place == 1 for seat in side.seats)]


def _scores_decide(sides: list[Side], merits: list[float], winners: list[Side]) -> bool:
    """Whether everyone has a score, and the winner flags, or else the places, agree with the scores."""
    if not merits:
        return False
    outcomes = {seat.outcome for side in sides for seat in side.seats}
    if outcomes == {r.DRAW}:
        return len(set(merits)) == 1
    if not any(outcomes) and (ranks := _ranks(sides)):
        return all(ahead[1] >= behind[1] for ahead, behind in pairwise(sorted(zip(ranks, merits), key=_by_rank)))
    best, won = max(merits), set(map(id, winners))
    return all(merit == best for side, merit in zip(sides, merits) if id(side) in won)


def _by_rank(result: tuple[float, float]) -> tuple[float, float]:
    return result[0], -result[1]
