"""Made-up histories of any size."""

import csv
import json
import random
from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import accumulate
from pathlib import Path

GAMES = 300
REGULARS = 3
"""Each of these players is in a fifth of all sessions."""

DETAILS = ("played_as", "first", "parts", "variant", "expansions")
FACTIONS = ("Cats", "Crows", "Eagles", "Lizards", "Moles", "Otters", "Rats", "Badgers")
CATEGORIES = ("Birds", "Bonus cards", "Goals", "Eggs", "Food", "Tucked cards", "Nectar")

Played = tuple[int, datetime, int, dict[int, int]]


def crowd(sessions: int) -> int:
    return 30 if sessions <= 1000 else 300 if sessions <= 10_000 else 1000


def history(sessions: int, seed: int = 1) -> Iterator[Played]:
    """Eleven years of tables of two to six, at games of skewed popularity. Yields a number, time, game and scores."""
    dice, start = random.Random(seed), datetime.fromisoformat("2012-01-01")
    skills = [dice.gauss(65, 8) for _ in range(crowd(sessions))]
    popularity = list(accumulate(1 / rank for rank in range(1, min(GAMES, sessions // 20) + 1)))
    for number in range(1, sessions + 1):
        size, regulars = dice.randint(2, 6), [player for player in range(REGULARS) if dice.random() < 0.2]
        table = regulars + dice.sample(range(REGULARS, len(skills)), max(0, size - len(regulars)))
        game = dice.choices(range(len(popularity)), cum_weights=popularity)[0]
        at = start + timedelta(minutes=6_000_000 * number // sessions)
        yield number, at, game, {player: round(dice.gauss(skills[player], 15)) for player in table}


def rows(sessions: int, seed: int = 1, details: bool = False) -> Iterator[list[object]]:
    """With `details`, every other session has factions, a first player, a variant, an expansion and a score pad."""
    dice = random.Random(seed)
    yield ["session", "played_at", "game", "player", "score", *(DETAILS if details else ())]
    for number, at, game, scores in history(sessions, seed):
        factions, variant = dice.sample(FACTIONS, len(scores)), f"Map {dice.randrange(3)}"
        for seat, (player, score) in enumerate(scores.items()):
            row: list[object] = [number, at, f"Game {game}", f"Player {player}", score]
            if details and number % 2:
                row += [factions[seat], "" if seat else "yes", json.dumps(parts(score, dice)), variant, "Frost"]
            yield row


def parts(score: int, dice: random.Random) -> dict[str, int]:
    points = [dice.randrange(16) for _ in CATEGORIES[1:]]
    return dict(zip(CATEGORIES, [score - sum(points), *points]))


def write_csv(path: Path, sessions: int, seed: int = 1, details: bool = False) -> None:
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(rows(sessions, seed, details))
