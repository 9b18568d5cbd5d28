"""The pages and the API against a count of this file's own, over made-up clubs with ties, guests and teams.

The count reads the plays as they were made up, and takes nothing from the site but the forecast's model.
"""

import random
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import timedelta
from statistics import mean, median

import pytest

from core.figures import percent
from core.models import Club
from core.moments import moment
from matches import store
from matches.records import Record, Seat
from ratings import odds, seasons
from ratings.forecast.model import Forecast
from ratings.forecast.session import Session
from ratings.models import Season
from tests.conftest import api_of
from tests.helpers import MONDAY, game, player

NAMES = ("Ann", "Bo", "Cy", "Dee", "Ed", "Flo")
GAMES = {
    "Azul": {},
    "Hearts": {"scoring": "lowest"},
    "Uno": {"scoring": "places"},
    "Chess": {"scoring": "outcome"},
    "Dixit": {"rated": False},
    "Hanabi": {"kind": "cooperative"},
}
SCORED = {"Azul": 1, "Hearts": -1, "Dixit": 1, "Hanabi": 1}  # With the sign that makes a score its merit.
EVENINGS, TABLES, SEASON = 15, 8, range(5, 12)
GONE = float("-inf")


@dataclass(eq=False)
class Side:
    names: list[str]  # Empty for a guest alone.
    merit: float  # Higher is better.
    tiebreak: bool = False
    guest: bool = False
    place: int | None = None
    outcome: str = ""


@dataclass
class Play:
    evening: int
    game: str
    sides: list[Side]
    status: str
    friendly: bool
    pk: int = 0

    @property
    def named(self):
        return [side for side in self.sides if side.names]

    @property
    def rated(self):
        outcomes = {side.outcome for side in self.named}
        alike = self.game == "Chess" and outcomes in ({"win"}, {"loss"})
        plain = self.status == "finished" and not self.friendly and self.game not in ("Dixit", "Hanabi")
        return plain and len(self.named) > 1 and not alike

    @property
    def points(self):
        merits = [side.merit for side in self.named]
        beaten = [sum((own > other) + (own == other) / 2 for other in merits) - 0.5 for own in merits]
        return [GONE if own == GONE else count for own, count in zip(merits, beaten)] if self.game == "Uno" else merits


def made_up(dice, evening):
    title, seated = dice.choice(list(GAMES)), dice.sample(NAMES, dice.randint(2, 6))
    play = Play(evening, title, [], dice.choice(["finished"] * 12 + ["void", "unfinished"]), dice.random() < 0.1)
    size = len(seated) if title == "Hanabi" else dice.choice([1, 1, 2]) if len(seated) > 2 else 1
    groups = [seated[n : n + size] for n in range(0, len(seated), size)] + [[]] * (dice.random() < 0.3 and size < 2)
    by_luck = evening > 4 and dice.random() < 0.4  # Otherwise later names do better, which makes for upsets.
    for names in groups:
        skill = 2 * max(map(NAMES.index, names), default=4)
        merit = dice.randint(7, 7 + evening // 2) if by_luck else skill + dice.randint(0, 1)
        merit = {"Chess": float(merit > 7), "Uno": -max(1, 6 - merit // 2)}.get(title, merit // 2)
        play.sides.append(Side(names, merit, guest=not names or (size > 1 and dice.random() < 0.2)))
    if title == "Chess" and dice.random() < 0.2:
        for side in play.sides:
            side.merit = 0.5
    if len(play.named) > 2 and dice.random() < 0.15:
        play.sides[0].merit = GONE
    merits = [side.merit for side in play.sides]
    if title != "Chess" and merits.count(max(merits)) > 1 and dice.random() < 0.5:
        dice.choice([side for side in play.sides if side.merit == max(merits)]).tiebreak = True
    if play.status == "finished":
        decide(play)
    return play


def decide(play):
    for side in play.sides:
        results = [(other.merit, other.tiebreak) for other in play.sides]
        side.place = 1 + sum(result > (side.merit, side.tiebreak) for result in results)
        if play.game == "Hanabi":
            side.place, side.outcome = None, "win" if side.merit > 4 else "loss"
        elif play.game == "Chess":
            side.outcome = {1: "win", 0.5: "draw"}.get(side.merit, "loss")
        else:
            side.outcome = "draw" if len(set(results)) == 1 else "win" if side.place == 1 else "loss"


def entered(dice, play):
    """As someone would log it: a team's result may stand beside only its first member."""
    seats = []
    for number, side in enumerate(play.sides):
        if side.merit == GONE:
            result = {}
        elif play.game in SCORED:
            result = {"score": SCORED[play.game] * side.merit, "outcome": side.outcome * (play.game == "Hanabi")}
        elif play.game == "Uno":
            result = {"place": -side.merit}
        else:
            result = {"outcome": {1: "win", 0.5: "draw", 0: "loss"}[side.merit]}
        members = [(player(name).pk, "player") for name in side.names] + [(None, "guest")] * side.guest
        team = str(number) if len(members) > 1 and play.game != "Hanabi" else ""
        for n, member in enumerate(members):
            own = {} if team and n and dice.random() < 0.5 else result
            seats.append(Seat(*member, team=team, tiebreak=side.tiebreak and not n, walked_out=not result, **own))
    played_at = MONDAY + timedelta(days=play.evening)
    return Record(game(play.game).pk, played_at, seats, status=play.status, friendly=play.friendly)


def elo(plays):
    """Each player's rating after these plays."""
    ratings = defaultdict(lambda: 1000.0)
    for play in (play for play in plays if play.rated):
        levels = [mean(ratings[name] for name in side.names) for side in play.named]
        stayed = [points for points in play.points if points != GONE]
        margins = sum(stayed) - len(stayed) * min(stayed)
        for side, points, level in zip(play.named, play.points, levels):
            share = 0 if points == GONE else (points - min(stayed)) / margins if margins else 1 / len(stayed)
            ahead = sum(1 / (1 + 10 ** ((other - level) / 400)) for other in levels) - 0.5
            for name in side.names:
                ratings[name] += 32 * (share - ahead / (len(levels) * (len(levels) - 1) / 2)) / len(side.names)
    return ratings


def upsets(plays):
    """By session: the surprise, and the recap's words."""
    forecast, found = Forecast(), {}
    for play in (play for play in plays if play.rated):
        sides, title = [[player(name).pk for name in side.names] for side in play.named], game(play.game)
        chances = sorted(zip(forecast.win_chances(title.pk, sides), sides, play.named), key=lambda row: row[:2])
        winners = [(chance, side.names) for chance, _, side in reversed(chances) if side.outcome == "win"]
        if winners and (surprise := mean(chance for chance, _ in winners) * len(sides)) <= 0.5:
            names, chance = [name for _, names in winners for name in names], sum(chance for chance, _ in winners)
            found[play.pk] = surprise, f"{', '.join(names)} at {play.game}, with a chance of {percent(chance)}"
        forecast.learn(Session(title.pk, moment(MONDAY + timedelta(play.evening)), title.scoring, sides, play.points))
    return found


def scores(plays, title):
    """Best first: each score of each session, with who made it and whether it won."""
    made = defaultdict(list)
    for play in plays:
        for side in play.named:
            if play.game == title and play.status == "finished" and side.merit != GONE:
                made[-side.merit, play.pk].append(side)
    return [
        (-SCORED[title] * worse, [n for side in sides for n in side.names], any(s.outcome == "win" for s in sides))
        for (worse, _), sides in sorted(made.items())
    ]


def highlights(plays, evenings, afresh=False):
    before, during = ([play for play in plays if play.evening in span] for span in (range(evenings[0]), evenings))
    old, new = (elo([]), elo(during)) if afresh else (elo(before), elo(before + during))
    rises = {name: round(new[name] - old[name], 1) for name in NAMES}
    if best := max(rises.values()):
        yield "Biggest climber", f"{', '.join(name for name in NAMES if rises[name] == best)} {best:+}"
    surprises = upsets(before + during)
    if own := [surprises[play.pk] for play in during if play.pk in surprises]:
        yield "Biggest upset", min(own)[1]
    for title in sorted(SCORED):
        old, new = scores(before, title), scores(before + during, title)
        if old and old[0][0] != new[0][0]:
            yield "New record", f"{title}, {new[0][0]} ({', '.join(new[0][1])})"


@pytest.fixture(params=range(2))
def plays(request, ann):
    dice = random.Random(request.param)
    for title, rules in GAMES.items():
        game(title, **rules)
    plays = [made_up(dice, evening) for evening in range(EVENINGS) for _ in range(TABLES)]
    for play in plays:
        play.pk = store.add_session(entered(dice, play), None).pk
    return plays


def test_winners_and_upsets(plays, ann, as_ann):
    with odds.current():
        surprises = upsets(plays)
    answers = {each["id"]: each for each in api_of(ann)("get", "sessions", {"limit": 500}).json()["items"]}
    pages = (as_ann.get("/sessions/", {"page": page + 1}) for page in range(len(plays) // 20))
    cards = {card.pk: card for page in pages for card in page.context["sessions"]}
    assert len(surprises) > 1
    for play in plays:
        right = {name: (side.place, side.outcome) for side in play.sides for name in side.names}
        answer, card = answers[play.pk], cards[play.pk]
        assert {each["player"]: (each["place"], each["outcome"]) for each in answer["results"]} == right
        assert {row.name: (row.side.place, row.side.outcome) for row in card.rows if row.seat.player} == right
        crowned = {name for side in card.tellings if side.won for name in NAMES if name in side.names}
        assert crowned == {name for name in right if right[name][1] == "win"}
        assert (not answer["unrated"], bool(card.upset)) == (play.rated, play.pk in surprises)


def test_wins_and_leaders(plays, ann, as_ann):
    leaders = {each.game.name: leader for each, leader in as_ann.get("/games/").context["rows"]}
    for title in ("", "Azul", "Hearts", "Uno", "Chess"):
        own = [play for play in plays if play.rated and title in ("", play.game)]
        wins = Counter(name for play in own for side in play.sides if side.outcome == "win" for name in side.names)
        right = {name: (wins[name], pytest.approx(rating)) for name, rating in elo(own).items()}
        page = as_ann.get("/leaderboard/", {"game": game(title).pk if title else ""}).context["page"]
        answer = api_of(ann)("get", "leaderboard", {"game": title} if title else {}).json()["items"]
        assert {line.name: (line.wins, line.rating) for line in page} == right
        assert {line["player"]: (line["wins"], line["rating"]) for line in answer} == right
        if title:
            first = [line.name for line in page if line.rank == 1]
            assert [line.name for line in (leaders[title], *leaders[title].peers)] == first


def test_careers_and_rivals(plays, as_ann):
    pairs = [(one, other) for play in plays for one in play.named for other in play.named if one.place]
    ahead = Counter((a, b) for one, other in pairs if one.place < other.place for a in one.names for b in other.names)
    for name in NAMES:
        page = as_ann.get(player(name).get_absolute_url()).context
        outcomes = [side.outcome for play in plays if play.rated for side in play.sides if name in side.names]
        assert page["career"].tallies["competitive"].letters == "".join(outcome[0] for outcome in outcomes)
        met = {rival: (ahead[name, rival], ahead[rival, name]) for rival in NAMES if rival != name}
        for sign, rows in zip((1, -1, 0), page["rivals"].values()):
            fitting = {rival: (won, lost) for rival, (won, lost) in met.items() if (won > lost) - (won < lost) == sign}
            assert all(fitting[rival] == (won, lost) for _, rival, won, lost in rows)
            assert [max(row[2:]) for row in rows] == sorted(map(max, fitting.values()), reverse=True)[:3]
        for rival in NAMES[: NAMES.index(name)]:
            total = as_ann.get("/players/compare/", {"a": player(name).pk, "b": player(rival).pk}).context["total"]
            assert (total["ahead"], total["behind"]) == met[rival]


def test_records(plays, as_ann):
    careers = {name: as_ann.get(player(name).get_absolute_url()).context["games"] for name in NAMES}
    for title in SCORED:
        page, right = as_ann.get(game(title).get_absolute_url()).context, scores(plays, title)
        assert [(feat.score, feat.names) for feat in page["feats"]] == [row[:2] for row in right[:5]]
        assert page["winning"]["median"] == median(score for score, _, won in right if won)
        for name, games in careers.items():
            best = next((score for score, names, _ in right if name in names), None)
            assert {each.name: shown for each, *_, shown in games}.get(title) == best


def test_recaps(plays, as_ann):
    def shown(**query):
        facts = as_ann.get("/recap/", {"wait": 1, **query}).context["facts"]
        return [fact for fact in facts[2:] if fact[0] != "Champion"]

    days = [MONDAY.date() + timedelta(evening) for evening in range(EVENINGS)]
    for evening, day in enumerate(days):
        assert shown(day=day) == list(highlights(plays, [evening]))
    season = Season.objects.create(name="Spring", first_day=days[SEASON[0]], last_day=days[SEASON[-1]])
    right = list(highlights(plays, SEASON, afresh=True))
    assert shown(season=season.pk) == right
    seasons.close(Club.objects.load(), season, None)
    assert shown(season=season.pk) == right
