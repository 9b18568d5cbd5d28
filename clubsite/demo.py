"""A made-up club: a year and a half of weekly evenings, ending last night."""

import random
from collections import Counter, namedtuple
from datetime import date, datetime, time, timedelta

from django.utils import timezone

from core.models import Club
from core.writes import write_lock
from matches import records as r
from matches import store
from matches.models import Game
from players.models import Member, Player
from ratings import seasons
from ratings.models import Season

ORGANIZER = "demo"
WEEKS = 78
NAMES = (
    "Maya, Tomás, Priya, Jonas, Wren, Oksana, Felix, Amara, Gábor, Ines, Kenji, Hattie, Rafa, Noor, Sven, Lucía, "
    "Dmitri, Bea, Callum, Yara"
)
Title = namedtuple("Title", "name kind scoring fewest most usual_score skill popularity minutes")
GAMES = (
    ("Wingspan", r.COMPETITIVE, r.HIGHEST, 3, 5, 78, 0.7, 6, 70),
    ("Azul", r.COMPETITIVE, r.HIGHEST, 2, 4, 58, 0.8, 6, 45),
    ("Terraforming Mars", r.COMPETITIVE, r.HIGHEST, 3, 4, 84, 1.0, 3, 150),
    ("Cascadia", r.COMPETITIVE, r.HIGHEST, 2, 4, 88, 0.6, 4, 45),
    ("Ticket to Ride", r.COMPETITIVE, r.HIGHEST, 3, 5, 104, 0.5, 3, 60),
    ("Hearts", r.COMPETITIVE, r.LOWEST, 4, 4, 66, 0.5, 2, 30),
    ("Heat", r.COMPETITIVE, r.PLACES, 4, 6, 0, 0.5, 2, 60),
    ("Chess", r.COMPETITIVE, r.OUTCOME, 2, 2, 0, 1.8, 3, 40),
    ("Codenames", r.COMPETITIVE, r.OUTCOME, 4, 6, 0, 0.3, 2, 15),
    ("Dixit", r.COMPETITIVE, r.HIGHEST, 4, 6, 24, 0.1, 1, 30),
    ("Pandemic", r.COOPERATIVE, r.OUTCOME, 2, 4, 0, 0, 2, 45),
    ("Friday", r.SOLO, r.OUTCOME, 1, 1, 0, 0, 1, 25),
)

CATEGORIES = {"Birds": 5, "Bonus cards": 1, "Round goals": 2, "Eggs": 2, "Cached food": 1, "Tucked cards": 1}
"""The first game's score pad, with about how much of a score each gives."""
CORPORATIONS = ("Credicor", "Ecoline", "Helion", "Inventrix", "Mining Guild", "Thorgate")


def build_club() -> None:
    chance, details, today = random.Random(7), random.Random(8), timezone.now().date()
    with write_lock():
        club = Club.objects.load()
        club.name, club.public = "The Crooked Meeple", True
        club.save()
        players = [Player.objects.create(name=name) for name in NAMES.split(", ")]
        skills = {player.pk: chance.gauss(0, 1) for player in players}
        titles = list(map(Title._make, GAMES))
        games = {title: _add_game(title, players[n] if n % 3 == 2 else None) for n, title in enumerate(titles)}
        Game.objects.filter(pk=games[titles[0]].pk).update(pad="\n".join(CATEGORIES))
        organizer = Member.objects.create(username=ORGANIZER, player=players[0], is_superuser=True)
        records = []
        for week in range(WEEKS):
            start = datetime.combine(today - timedelta(days=1, weeks=WEEKS - 1 - week), time(18, 30), club.zone)
            # The first names are the regulars, and the last ones joined late.
            came = [p.pk for n, p in enumerate(players) if chance.random() < 0.9 - n * 0.03 and week >= (n - 14) * 15]
            for turn in range(3):
                free = chance.sample(came, len(came))
                while len(free) > 1:
                    title = chance.choices(titles, [each.popularity * (each.fewest <= len(free)) for each in titles])[0]
                    table = [free.pop() for _ in range(min(len(free), chance.randint(title.fewest, title.most)))]
                    form = {player: skills[player] * title.skill + chance.gauss(0, 1) for player in table}
                    when = start + timedelta(minutes=80 * turn + chance.randrange(25))
                    seats = _seats(games[title], title.usual_score, form, chance)
                    _add_details(titles.index(title), seats, details)
                    records.append(r.Record(games[title].pk, when, seats, location="The back room"))
        store.add_sessions(sorted(records, key=lambda record: record.played_at), organizer)
        _add_seasons(club, today)


def _add_game(title: Title, bringer: Player | None) -> Game:
    rules = {"kind": title.kind, "scoring": title.scoring, "rated": title.name != "Dixit"}
    shelf = {"min_players": title.fewest, "max_players": title.most, "minutes": title.minutes}
    return Game.objects.create(name=title.name, owned=not bringer, brought_by=bringer, **rules, **shelf)


def _add_details(game: int, seats: list[r.Seat], chance: random.Random) -> None:
    """The first of GAMES is scored on a pad, and the third has factions and a first player."""
    if game == 0:
        for seat in seats:
            points = Counter(chance.choices(list(CATEGORIES), list(CATEGORIES.values()), k=int(seat.score or 0)))
            seat.parts = tuple((label, float(points[label])) for label in CATEGORIES)
    elif game == 2:
        chance.choice(seats).first = True
        for seat, name in zip(seats, chance.sample(CORPORATIONS, len(seats))):
            seat.played_as = name


def _seats(game: Game, usual: int, form: dict[int, float], chance: random.Random) -> list[r.Seat]:
    order = sorted(form, key=form.__getitem__, reverse=True)
    if game.kind != r.COMPETITIVE:
        outcome = chance.choice([r.WIN, r.LOSS])
        return [r.Seat(player, outcome=outcome) for player in form]
    if game.scoring == r.PLACES:
        return [r.Seat(player, place=order.index(player) + 1) for player in form]
    if game.scoring == r.OUTCOME:
        sides = {player: ("Red", "Blue")[seat % 2] for seat, player in enumerate(form)}
        return [
            r.Seat(player, outcome=r.WIN if side == sides[order[0]] else r.LOSS, team=side if len(form) > 2 else "")
            for player, side in sides.items()
        ]
    sign = -1 if game.scoring == r.LOWEST else 1
    return [r.Seat(player, score=round(usual * (1 + sign * 0.13 * luck))) for player, luck in form.items()]


def _add_seasons(club: Club, today: date) -> None:
    for number in range(3):
        last = today + timedelta(days=60 - 180 * (2 - number))
        season = Season.objects.create(name=f"Season {number + 1}", first_day=last - timedelta(days=179), last_day=last)
        if last < today:
            seasons.close(club, season, None)
