"""Remembering an import's choices, and bringing them back for the next version of its files."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from core.mentions import Finder, composed
from core.models import Alias, Club, Entry
from core.names import name_key
from matches.models import Game
from players.models import Player
from transfer.choices import Choices
from transfer.models import Import, Precedent
from transfer.plan import Plan
from transfer.readers.plays import Reading, digest

SAMPLE = 30
MAX_TRIES = 4
"""How many sets of earlier options a sheet is read with."""
LONGEST_NAME = 5  # In words.
KEPT_AS_IS = ("first_day", "people_out", "as_guests")
OF_ONE_FILE = ("date", "trust", "column")
"""The options that are not kept as they are: the next file has another day, and other rows to disagree."""

Files = list[tuple[str, bytes]]


def headers_of(reading: Reading) -> dict[str, str]:
    """Each header under its digest."""
    return {digest(header): header for preview in reading.sheets for header in preview.headers if header}


def remember(batch: Import, plan: Plan, headers: Mapping[str, str]) -> None:
    """Call it once the new players and games are stored."""
    choices, reading = plan.choices, plan.reading
    options = {name: value for name, value in choices.options.items() if value and name not in OF_ONE_FILE}
    if _mentions(options, Alias.of(Player).filter(target__in=Player.objects.filter(anonymized=True))):
        return
    selection = {name: getattr(choices, name) for name in KEPT_AS_IS} | {
        "people": sorted(person.key for person in reading.people),
        "locations": sorted({digest(play.record.location) for play in reading.plays}),
        "locations_out": sorted(set(map(digest, choices.locations_out))),
    }
    # These files may be only a part of the earlier ones.
    if earlier := Precedent.objects.filter(pk=choices.recalled or 0).first():
        absent = set(earlier.selection["locations_out"]) - set(selection["locations"])
        selection["locations_out"] += sorted(absent)
        selection |= {name: sorted({*selection[name], *earlier.selection[name]}) for name in ("people", "locations")}
    matches = {}
    for kind, matching in (("player", plan.players), ("game", plan.games)):
        rows = {key: matching.by_key.get(name_key(name)) for key, name in matching.chosen.items()}
        matches[kind] = {key: row.pk for key, row in rows.items() if row and row.pk > 0}
    traits = _traits(reading)
    Precedent.objects.create(
        batch=batch,
        traits=traits[:: len(traits) // SAMPLE + 1],
        headers=list(headers),
        columns=[(role, _hidden(header)) for role, header in choices.options.get("column", ())],
        options=options,
        selection=selection,
        matches=matches,
    )


def recall(files: Files, club: Club) -> Choices:
    """The choices of the latest import that these files are a later version of, or else none."""
    if not (precedents := list(Precedent.objects.defer("selection", "matches").order_by("-pk"))):
        return Choices()
    trial = Trial(files, club)
    plain = trial.read({})
    if not plain.sheets and (plain.plays or plain.skipped):  # No sheet, so no option changes what the plays are.
        found = _latest([each for each in precedents if not each.headers], plain)
        return _choices(found, plain, found.options) if found else Choices()
    headers = headers_of(plain).keys()
    alike: dict[str, list[Precedent]] = {}
    for each in sorted(precedents, key=lambda each: -len(headers & each.headers) / (len(each.headers) or 1)):
        alike.setdefault(repr((each.options, each.columns)), []).append(each)
    for group in list(alike.values())[:MAX_TRIES]:
        options = group[0].options
        if columns := group[0].columns:
            present = headers_of(trial.read(options)) | {header: header for _, header in columns if header[0] == "#"}
            options = options | {"column": [(role, present[header]) for role, header in columns if header in present]}
        if found := _latest(group, reading := trial.read(options)):
            if reading.tabs != reading.tabs_read and len(options.get("sheet", ())) > 1:
                options = options | {"sheet": []}  # A workbook of tabs may have a new one, so that is asked again.
            choices = _choices(found, reading, options)
            new_headers = [header for key, header in headers_of(reading).items() if key not in found.headers]
            choices.novelties = list(dict.fromkeys(choices.novelties + new_headers))
            return choices
    return Choices()


class Trial:
    """Reads the files under one set of options after another. Any day will do: it is no part of a play's key."""

    def __init__(self, files: Files, club: Club) -> None:
        self.files, self.club = files, club
        self.last: tuple[dict[str, Any], Reading] | None = None

    def read(self, options: dict[str, Any]) -> Reading:
        if not self.last or self.last[0] != options:
            self.last = options, Choices(options | {"date": str(timezone.localdate())}).read(self.files, self.club)
        return self.last[1]


def _traits(reading: Reading) -> list[str]:
    """Whose log it is where the files say so, and otherwise the plays themselves."""
    traits = (digest(play.source) if ":" in play.source else play.keys[0].partition("@")[0] for play in reading.plays)
    return list(dict.fromkeys(traits))


def _latest(precedents: list[Precedent], reading: Reading) -> Precedent | None:
    traits = set(_traits(reading))
    share = (
        0.9 if any(play.content.startswith("- ") for play in reading.plays) else 0.5
    )  # Dateless rows recur anywhere.
    fitting = (each for each in precedents if len(traits.intersection(each.traits)) >= share * len(each.traits))
    return max(fitting, key=lambda each: each.pk, default=None)


def _choices(precedent: Precedent, reading: Reading, options: dict[str, Any]) -> Choices:
    """Where some people or some locations were left out, new ones are too, until they are ticked."""
    kept = precedent.selection
    choices = Choices(options, recalled=precedent.pk, **{name: kept[name] for name in KEPT_AS_IS})
    known, seated = set(kept["people"]), {player for play in reading.plays for player in play.record.players}
    people = [
        person for position, person in enumerate(reading.people) if position in seated and person.key not in known
    ]
    places = {place: digest(place) for place in sorted({play.record.location for play in reading.plays})}
    new_places = [place for place, key in places.items() if key not in kept["locations"]]
    if choices.people_out:
        choices.people_out += [person.key for person in people]
    if kept["locations_out"]:
        choices.locations_out = [place for place, key in places.items() if key in kept["locations_out"]] + new_places
    choices.novelties = [person.name for person in people] + [place or "–" for place in new_places]
    for chosen, kind, model in ((choices.players, "player", Player), (choices.games, "game", Game)):
        names = model.names(precedent.matches[kind].values())
        chosen |= {key: names[pk] for key, pk in precedent.matches[kind].items() if pk in names}
    return choices


def _hidden(header: str) -> str:
    """A header may be a player's name. `#3` is the third column."""
    return header if re.fullmatch("#[0-9]+", header) else digest(header)


def follow_merge(kind: str, old: int, kept: int) -> None:
    for each in Precedent.objects.only("matches"):
        if old in each.matches[kind].values():
            each.matches[kind] = {key: kept if pk == old else pk for key, pk in each.matches[kind].items()}
            each.save(update_fields=["matches"])


def forget_mentions(player: Player) -> None:
    """A precedent goes whole: with one option less, the same rows would read as other plays."""
    former = {part["name"] for entry in Entry.objects.about("player", player.pk) for part in entry.parts()}
    finder, aliases = Finder(player.name, former, ()), Alias.of(Player).filter(target=player.pk)
    for each in Precedent.objects.only("options"):
        if any(finder.spans(composed(text)) for text in _texts(each.options)) or _mentions(each.options, aliases):
            each.delete()


def _mentions(options: dict[str, Any], aliases: QuerySet[Alias]) -> bool:
    """Whether a text of the options, or a run of words in one, is one of these names."""
    runs = set()
    for text in _texts(options):
        words = list(re.finditer(r"\w+", text))
        runs |= {text} | {
            text[first.start() : last.end()] for at, first in enumerate(words) for last in words[at : at + LONGEST_NAME]
        }
    return bool(runs) and not set(map(Alias.digest_of, runs)).isdisjoint(aliases.values_list("digest", flat=True))


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _texts(part)
