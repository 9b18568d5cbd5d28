"""The logging form: from what was typed to a record, and back."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any
from urllib.parse import urlencode

from django import forms
from django.core import signing
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from clubsite.clocks import time_of_saving
from clubsite.forms.fields import ChoiceField, NumberField, PadField
from core.messages import Refusal
from core.models import Entry, Named
from core.names import MAX_NAME, check_name, name_key, tidy
from core.roster import N, save_named, unknown_name
from core.translation import choices, say
from matches import records as r
from matches.checks import check_record
from matches.fields import Choice, Flag, Text
from matches.games import change_game
from matches.models import Game, records_of
from matches.results import GameRules
from matches.surprises import Surprise, find_surprise, lost_categories, lost_parts, points_off_pad
from players.models import Member, Player

UNSAVED = 2**31 - 1000
"""Until they are saved, new players and games go by ids from here on."""

BESIDE_THE_NAME = ("score", "place", "outcome")
WITH_OWN_INPUTS = (*BESIDE_THE_NAME, "played_as", "first", "parts")
"""A seat's other fields are under its ⋯."""

CLOCKS = ("now", "sent", "contact", "phone_at_contact")
AS_THE_GAME = [("", _("As the game"))]
_LINE_BREAK = re.compile(r"\r\n?|\n")
_SEAT_KEY = re.compile(r"seats-([0-9]{1,4})-")


@dataclass
class SeatInput:
    """One seat as it was typed. `number` is in the names of its inputs."""

    number: int | str
    values: dict[str, str] = field(default_factory=dict)
    errors: dict[str, str] = field(default_factory=dict)
    unknown: bool = False

    def more(self, flags: bool = False) -> list[dict[str, Any]]:
        """The inputs under ⋯: those to type in, then the lists."""
        return [
            {"name": name, "field": kind, "value": self.values.get(name, ""), "optional": not r.DEFAULTS[name]}
            for name, kind in sorted(r.SEAT_FIELDS.items(), key=lambda pair: isinstance(pair[1], Choice))
            if name not in WITH_OWN_INPUTS and isinstance(kind, Flag) == flags
        ]

    def flags(self) -> list[dict[str, Any]]:
        return self.more(flags=True)


class ClubTimeField(forms.DateTimeField):
    """A time on the club's clock. One that a change of clocks skips or repeats is taken, on its own day."""

    widget = forms.DateTimeInput({"type": "datetime-local"}, format="%Y-%m-%dT%H:%M")

    def to_python(self, value: Any) -> datetime | None:
        if not value:
            return None
        try:
            typed = datetime.fromisoformat(value.strip())
        except ValueError:
            raise forms.ValidationError(self.error_messages["invalid"]) from None
        return typed if typed.tzinfo else typed.replace(tzinfo=timezone.get_current_timezone())


class SessionForm(forms.Form):
    use_required_attribute = False

    game = forms.CharField(label=_("Game"), max_length=MAX_NAME, error_messages={"required": _("Choose a game.")})
    game_new = forms.BooleanField(required=False)
    game_kind = ChoiceField(label=_("Kind"), choices=choices(r.KINDS), required=False)
    game_scoring = ChoiceField(label=_("Scoring"), choices=choices(r.SCORINGS), required=False)
    game_unrated = forms.BooleanField(label=_("Never rate this game"), required=False)
    played_at = ClubTimeField(label=_("Time"), required=False, help_text=_("Empty means now."))
    now = ClubTimeField(required=False)  # When Save was pressed. This and the next three are for `time_of_saving`.
    sent = ClubTimeField(required=False)
    contact = ClubTimeField(required=False)
    phone_at_contact = ClubTimeField(required=False)
    scoring = ChoiceField(label=_("Scoring"), choices=AS_THE_GAME + choices(r.SCORINGS), required=False)
    kind = ChoiceField(label=_("Kind"), choices=AS_THE_GAME + choices(r.KINDS), required=False)
    status = ChoiceField(label=_("Status"), choices=choices(r.STATUSES), required=False)
    friendly = forms.BooleanField(label=_("Friendly: do not rate it"), required=False)
    weight = NumberField(label=_("Weight"), required=False, help_text=_("From 0.25 to 4. A final might be 2."))
    location = forms.CharField(label=_("Location"), max_length=r.MAX_LOCATION, required=False)
    duration = forms.IntegerField(label=_("Minutes"), required=False)
    notes = forms.CharField(label=_("Notes"), required=False, widget=forms.Textarea({"rows": 3}))
    variant = forms.CharField(
        label=_("Variant: a map or scenario"), required=False, widget=forms.TextInput({"list": "variants"})
    )
    expansions = forms.CharField(
        label=_("Expansions"), help_text=_("One to a line."), required=False, widget=forms.Textarea({"rows": 2})
    )
    pad = PadField()
    pad_rounds = forms.BooleanField(label=_("Rounds, added as play goes on"), required=False)
    pad_changed = forms.BooleanField(required=False)  # Otherwise the two above only show the game's pad.
    opened = forms.CharField(required=False, widget=forms.HiddenInput)  # In an edit, the version that it began with.

    blank_seat = SeatInput("N")  # The script copies it for each player.
    outcomes = r.OUTCOMES

    def __init__(self, data: Mapping[str, Any] | None, member: Member, pk: int | None = None) -> None:
        super().__init__(data)
        self.member, self.pk, self.signer = member, pk, signing.Signer(salt=f"session {pk}")
        self.seats = _seats_in(self.data)
        self.new: dict[int, Named] = {}  # The players and games to add, by their stand-in ids.
        self.game_unknown = False
        if pk:
            self.fields["played_at"].help_text = ""
        if not member.is_organizer:
            del self.fields["weight"]

    def showing(self, record: r.Record, stored: r.Record | None = None) -> "SessionForm":
        """A fresh form that holds a record. In an edit, it also carries the stored version."""
        form, players = SessionForm(None, self.member, self.pk), Player.names(record.players)
        form.initial = {name: getattr(record, name) for name in r.SESSION_FIELDS} | {
            "game": Game.names([record.game]).get(record.game),
            "played_at": stored and record.played_at,
            "weight": r.stated(record).get("weight"),
            "expansions": _typed(record).get("expansions"),
            "opened": stored and self._signed(stored),
        }
        if self.data.get("pad_changed"):
            form.initial |= {name: self.data.get(name) for name in self.fields if name.startswith("pad")}
        if record.game in self.new:
            form.initial |= {name: self.data.get(name) for name in self.fields if name.startswith("game")}
            form.game_unknown = True
        for number, seat in enumerate(record.seats):
            new = self.new.get(seat.player or 0)
            values = _inputs_of(seat, players) | ({"player": new.name, "new": "on"} if new else {})
            form.seats.append(SeatInput(number, values, unknown=bool(new)))
        return form

    def spare_seats(self) -> list[SeatInput]:
        """For a browser without scripts."""
        return [SeatInput(number) for number in range(len(self.seats), max(6, len(self.seats) + 2))]

    def shows_more(self) -> bool:
        """Whether something under “More” is set or wrong."""
        names = r.SESSION_FIELDS.keys() & self.fields.keys() - {"variant", "expansions"}
        if any(self[name].value() not in (None, "", False, r.FINISHED) for name in names):
            return True
        return bool(self.errors.keys() - {"game", "pad", "__all__"} or self.data.get("played_at"))

    def is_valid(self) -> bool:
        return super().is_valid() and not any(seat.errors for seat in self.seats)

    def refuse(self, refusal: Refusal) -> None:
        """Show a refusal beside the input that it names."""
        if refusal.field.startswith("seats."):
            _, number, name = refusal.field.split(".")
            self.seats[int(number)].errors[name] = say(refusal)
        else:
            self.add_error(refusal.field if refusal.field in self.fields else None, say(refusal))

    def clean(self) -> None:
        """Sets `base`, the version that was opened, and if the form is valid, `record`, `rules` and `stored_pad`."""
        data, (self.base, seated) = self.cleaned_data, self._unsigned(self.data.get("opened", ""))
        found = Player.find_all([seat.values["player"] for seat in self.seats]) | seated
        seats = [self._clean_seat(typed, found) for typed in self.seats]
        try:
            game = self._clean_game(data) if "game" in data else None
            if game and self.is_valid():
                edited = self.base or (records_of([self.pk]).get(self.pk) if self.pk else None)
                values = self._details(data, edited) | {"game": game.pk, "played_at": self._time(data), "seats": seats}
                self.record, self.rules, self.stored_pad = r.build(values, edited), game.rules, game.pad
                names = {player.pk: player.name for player in found.values()}
                check_record(self.record, self.rules, names | {pk: row.name for pk, row in self.new.items()})
        except Refusal as refusal:
            self.refuse(refusal)

    def surprises(self) -> list[Surprise]:
        """Less what the session had before this edit."""
        found = find_surprise(self.record, self.rules)
        had = self.base and self.base.game == self.record.game and find_surprise(self.base, self.rules)
        lost = lost_parts(self.base, self.record) if self.base else None
        pad = self.new_pad().get("pad", self.stored_pad)
        of_the_pad = points_off_pad(self.record, pad), lost_categories(self.stored_pad, pad)
        return list(filter(None, [None if found == had else found, lost, *of_the_pad]))

    def is_changed_by(self, entry: Entry) -> bool:
        """Whether the game's rules are no longer the same, or a typed name has passed to someone or something else."""
        if entry.action != "changed" or entry.subject not in ("player", "game"):
            return False
        if entry.subject == "game" and entry.subject_id == self.record.game:
            return any(
                entry.before.get(name) != entry.after.get(name) for name in (*GameRules._fields, *self.new_pad())
            )
        typed = [self.data["game"]] if entry.subject == "game" else [seat.values["player"] for seat in self.seats]
        ids = [self.record.game] if entry.subject == "game" else self.record.players
        return name_key(entry.before["name"]) in map(name_key, typed) and entry.subject_id not in ids

    def new_pad(self) -> dict[str, Any]:
        """The game's pad, if the member has made or changed it."""
        data = self.cleaned_data
        return {name: data[name] for name in ("pad", "pad_rounds") if data["pad_changed"]}

    def clocks(self) -> dict[str, str]:
        return {name: self.data.get(name, "") for name in CLOCKS}

    def with_new_names(self, record: r.Record) -> r.Record:
        """Store the new players, game and pad, and give the record their real ids."""
        ids = {}
        for stand_in, row in self.new.items():
            row.pk = None
            ids[stand_in] = save_named(row, self.member).pk
        record.renumber(games=ids, players=ids)
        if pad := self.new_pad():
            change_game(record.game, self.member, **pad)
        return record

    def _signed(self, stored: r.Record) -> str:
        """With its names, so that it follows a merge as the form's own inputs do."""
        names = Game.names([stored.game]), Player.names(stored.players)
        ids = [{name: pk for pk, name in each.items()} for each in names]
        return self.signer.sign_object([stored.to_json(), *ids], compress=True)

    def _unsigned(self, text: str) -> tuple[r.Record | None, dict[str, Player]]:
        """The version that was opened, and its players by the names that they had then."""
        try:
            record, game_ids, player_ids = self.signer.unsign_object(text)
        except signing.BadSignature:
            return None, {}
        unnamed = Player.objects.filter(anonymized=True).in_bulk(player_ids.values())
        players = Player.find_all(list(player_ids)) | {n: unnamed[pk] for n, pk in player_ids.items() if pk in unnamed}
        games = {game_ids[name]: game.pk for name, game in Game.find_all(list(game_ids)).items()}
        return r.Record.from_json(record).renumber(games, {player_ids[n]: p.pk for n, p in players.items()}), players

    def _named(self, found: N | None, new: N, wanted: bool, field: str = "") -> N:
        """The stored row of this name, or the new one if the member asked for it."""
        check_name(new.name, field)
        new.key = name_key(new.name)
        if found and (not wanted or found.key == new.key):
            return found
        if not wanted:
            raise unknown_name(type(new), new.name, field)
        again = (pk for pk, row in self.new.items() if (type(row), row.key) == (type(new), new.key))
        new.pk = next(again, UNSAVED + len(self.new))
        self.new.setdefault(new.pk, new)
        return new

    def _clean_game(self, data: dict[str, Any]) -> Game:
        kind, scoring = data.get("game_kind") or r.COMPETITIVE, data.get("game_scoring") or r.HIGHEST
        new = Game(name=tidy(data["game"]), kind=kind, scoring=scoring, rated=not data["game_unrated"])
        found = Game.find(new.name)
        self.game_unknown = found is None
        return self._named(found, new, data["game_new"], "game")

    def _clean_seat(self, typed: SeatInput, found: dict[str, Player]) -> dict[str, Any]:
        seat = {name: r.DEFAULTS[name] for name in (*r.SEAT_FIELDS, "player")}
        for name in seat:
            text = typed.values[name]
            try:
                if name != "player" and text:
                    seat[name] = r.FIELDS[name].parse(text)
                elif name == "player" and seat["role"] == r.PLAYER:
                    typed.unknown = text not in found
                    seat[name] = self._named(found.get(text), Player(name=text), bool(typed.values["new"])).pk
            except Refusal as refusal:
                typed.errors[name] = say(refusal)
        return seat

    def _details(self, data: dict[str, Any], edited: r.Record | None) -> dict[str, Any]:
        """An input trims its text and changes its line breaks. That alone is no edit."""
        details = {}
        for name in r.SESSION_FIELDS.keys() & data.keys():
            value = r.DEFAULTS[name] if data[name] in ("", None) else data[name]
            was = getattr(edited, name, "")
            if name == "expansions":
                value = tuple(data[name].splitlines())
            elif isinstance(r.FIELDS[name], Text):
                line_break = "\n" if isinstance(self.fields[name].widget, forms.Textarea) else ""
                value, was = (_LINE_BREAK.sub(line_break, text).strip() for text in (value, was))
            if value != was:
                details[name] = value
        return details

    def _time(self, data: dict[str, Any]) -> datetime | None:
        typed = data["played_at"]
        if self.base:  # The input shows whole minutes, and cannot tell the two 01:30s of an autumn night apart.
            shown = timezone.localtime(self.base.played_at).replace(second=0, microsecond=0, tzinfo=None)
            return typed if typed and typed.replace(tzinfo=None) != shown else None
        return typed or time_of_saving(*(data[name] for name in CLOCKS))


def rematch_of(last: r.Record) -> r.Record:
    seats = [{"player": seat.player, "role": seat.role, "team": seat.team} for seat in last.seats]
    kept = "game", "kind", "scoring", "friendly", "variant", "expansions"
    return r.build({name: getattr(last, name) for name in kept} | {"seats": seats})


def as_fragment(record: r.Record, game: str, players: Mapping[int, str]) -> str:
    """The form's values for the end of a link. The copy of the form that a phone keeps fills itself in from them."""
    return urlencode(as_typed(record, game, players))


def as_typed(record: r.Record, game: str, players: Mapping[int, str]) -> dict[str, str]:
    values = {"game": game} | _typed(record)
    for number, seat in enumerate(record.seats):
        values |= {f"seats-{number}-{name}": text for name, text in _inputs_of(seat, players).items()}
    return values


def _inputs_of(seat: r.Seat, players: Mapping[int, str]) -> dict[str, str]:
    return _typed(seat) | {"player": players.get(seat.player or 0, "")}


def _typed(part: r.Record | r.Seat) -> dict[str, str]:
    return {name: r.FIELDS[name].typed(value) for name, value in r.stated(part).items()}


def _seats_in(data: Mapping[str, Any]) -> list[SeatInput]:
    """The seats that have anything in them, in the order of their numbers."""
    numbers = sorted({match[1] for key in data if (match := _SEAT_KEY.match(key))}, key=int)
    names = "player", "new", *r.SEAT_FIELDS
    typed = ({name: data.get(f"seats-{number}-{name}", "").strip() for name in names} for number in numbers)
    filled = (seat for seat in typed if any(text not in ("", r.DEFAULTS.get(name)) for name, text in seat.items()))
    return [SeatInput(number, values) for number, values in zip(range(r.MAX_SEATS + 1), filled)]
