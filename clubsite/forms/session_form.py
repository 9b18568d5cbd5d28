"""The logging form: from what was typed to a record, and back."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from clubsite.forms.fields import ChoiceField, NumberField
from core.figures import digits
from core.messages import Refusal, gettext_noop
from core.models import Named
from core.names import MAX_NAME, check_name, name_key, tidy
from core.roster import save_named, unknown_name
from core.translation import choices, say
from matches import records as r
from matches.checks import check_record
from matches.models import Game
from matches.sums import parse_score
from players.models import Member, Player

SEAT_INPUTS = ("new", *r.SEAT_FIELDS)
UNSAVED = 2**31 - 1000
"""Until they are saved, new players and games go by ids from here on."""

_SEAT_KEY = re.compile(r"seats-([0-9]{1,4})-")
AS_THE_GAME = [("", _("As the game"))]


@dataclass
class SeatInput:
    """One seat as it was typed."""

    values: dict[str, str]
    errors: dict[str, str] = field(default_factory=dict)
    unknown: bool = False

    @classmethod
    def of(cls, seat: r.Seat, name: str) -> "SeatInput":
        values = {key: getattr(seat, key) for key in r.SEAT_FIELDS} | {"player": name}
        texts = {key: digits(value) if isinstance(value, float) else str(value or "") for key, value in values.items()}
        return cls(texts)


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
    now = ClubTimeField(required=False)  # When Save was pressed, for a result that then waited on the phone.
    scoring = ChoiceField(label=_("Scoring"), choices=AS_THE_GAME + choices(r.SCORINGS), required=False)
    kind = ChoiceField(label=_("Kind"), choices=AS_THE_GAME + choices(r.KINDS), required=False)
    status = ChoiceField(label=_("Status"), choices=choices(r.STATUSES), required=False)
    friendly = forms.BooleanField(label=_("Friendly: do not rate it"), required=False)
    weight = NumberField(label=_("Weight"), required=False, help_text=_("From 0.25 to 4. A final might be 2."))
    location = forms.CharField(label=_("Location"), max_length=r.MAX_LOCATION, required=False)
    duration = forms.IntegerField(label=_("Minutes"), required=False)
    notes = forms.CharField(label=_("Notes"), required=False, widget=forms.Textarea({"rows": 3}))

    def __init__(self, data: Mapping[str, Any] | None, member: Member, stored: r.Record | None = None) -> None:
        super().__init__(data)
        self.member, self.stored = member, stored
        self.unsaved: dict[tuple[type, str], Named] = {}
        self.seats = _seats_in(data or {})
        self.game_unknown = False
        if stored:
            self.fields["played_at"].help_text = ""
        if not member.is_organizer:
            del self.fields["weight"]

    def fill(self, record: r.Record, game: str, names: Mapping[int, str]) -> None:
        self.initial = {name: getattr(record, name) for name in r.DETAILS} | {"game": game}
        self.initial["played_at"] = self.stored and record.played_at
        self.initial["weight"] = None if record.weight == 1 else record.weight
        self.seats = [SeatInput.of(seat, names.get(seat.player or 0, "")) for seat in record.seats]

    def shows_more(self) -> bool:
        """Whether something under “More” is set or wrong."""
        unusual = any(
            self[name].value() not in (None, "", False, r.FINISHED) for name in r.DETAILS if name in self.fields
        )
        return unusual or (
            self.is_bound and bool(self.errors.keys() - {"game", "__all__"} or self.data.get("played_at"))
        )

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
        """Sets `record`, `game_row` and `names` if the form is valid."""
        found = Player.find_all([seat.values["player"] for seat in self.seats])
        self.players: list[Player | None] = []
        seats = [self._clean_seat(typed, found) for typed in self.seats]
        try:
            if "game" in self.cleaned_data:
                self.game_row = self._clean_game(self.cleaned_data)
            if not self.errors and not any(seat.errors for seat in self.seats):
                self.record = self._record(self.cleaned_data, seats)
                self.names = {self._id(player): player.name for player in self.players if player}
                check_record(self.record, self.game_row.rules, self.names)
        except Refusal as refusal:
            self.refuse(refusal)

    def save_new_names(self) -> None:
        for row in self.unsaved.values():
            save_named(row, self.member)
        self.record.game = self.game_row.pk
        for seat, player in zip(self.record.seats, self.players):
            seat.player = player.pk if player else None

    def _id(self, row: Named) -> int:
        return row.pk or UNSAVED + list(self.unsaved.values()).index(row)

    def _named(self, found: Any, new: Named, wanted: bool, field: str) -> Any:
        """The stored row of this name, or the new one if the member asked for it."""
        check_name(new.name, field)
        if found and (not wanted or found.key == name_key(new.name)):
            return found
        if wanted:
            return self.unsaved.setdefault((type(new), name_key(new.name)), new)
        raise unknown_name(type(new), new.name, field)

    def _clean_game(self, data: dict[str, Any]) -> Game:
        kind, scoring = data.get("game_kind") or r.COMPETITIVE, data.get("game_scoring") or r.HIGHEST
        new = Game(name=tidy(data["game"]), kind=kind, scoring=scoring, rated=not data["game_unrated"])
        found = Game.find(new.name)
        self.game_unknown = found is None
        return self._named(found, new, data["game_new"], "game")

    def _clean_seat(self, typed: SeatInput, found: dict[str, Player]) -> r.Seat:
        values, player = typed.values, None
        seat = r.Seat(None, values["role"] or r.PLAYER, outcome=values["outcome"], team=values["team"])
        seat.tiebreak, seat.walked_out = bool(values["tiebreak"]), bool(values["walked_out"])
        for name, read in (("player", None), ("score", parse_score), ("place", _parse_place)):
            try:
                if read:
                    setattr(seat, name, read(values[name]))
                elif seat.role == r.PLAYER:
                    typed.unknown = values[name] not in found
                    player = self._named(found.get(values[name]), Player(name=values[name]), bool(values["new"]), "")
                    seat.player = self._id(player)
            except Refusal as refusal:
                typed.errors[name] = say(refusal)
        self.players.append(player)
        return seat

    def _record(self, data: dict[str, Any], seats: list[r.Seat]) -> r.Record:
        weight = data.get("weight", self.stored.weight if self.stored else None)
        details: dict[str, Any] = {name: data.get(name) for name in r.DETAILS} | {
            "status": data["status"] or r.FINISHED,
            "weight": 1.0 if weight is None else weight,
            "notes": _as_typed(data["notes"]),
        }
        for name, line_break in (("location", ""), ("notes", "\n")):
            if self.stored and details[name] == _as_typed(getattr(self.stored, name), line_break):
                details[name] = getattr(self.stored, name)
        return r.Record(self._id(self.game_row), self._time(data["played_at"], data["now"]), seats, **details)

    def _time(self, typed: datetime | None, pressed: datetime | None) -> datetime:
        if self.stored:  # The input shows whole minutes, and cannot tell the two 01:30s of an autumn night apart.
            shown = timezone.localtime(self.stored.played_at).replace(second=0, microsecond=0, tzinfo=None)
            return typed if typed and typed.replace(tzinfo=None) != shown else self.stored.played_at
        return typed or min(pressed or timezone.now(), timezone.now())


def _seats_in(data: Mapping[str, Any]) -> list[SeatInput]:
    """The seats that have anything in them, in the order of their numbers."""
    numbers = sorted({match[1] for key in data if (match := _SEAT_KEY.match(key))}, key=int)
    typed = [{name: data.get(f"seats-{number}-{name}", "").strip() for name in SEAT_INPUTS} for number in numbers]
    return [SeatInput(values) for values in typed if set(values.values()) - {"", r.PLAYER} or values["player"]][
        : r.MAX_SEATS + 1
    ]


def _as_typed(text: str, line_break: str = "\n") -> str:
    """Text as it comes back from an input, which trims it and changes its line breaks. That alone is no edit."""
    return re.sub(r"\r\n?|\n", line_break, text).strip()


def _parse_place(text: str) -> int | None:
    if text and not re.fullmatch("[0-9]{1,3}", text):
        raise Refusal(gettext_noop("A place is a whole number: 1 for the winner."))
    return int(text) if text else None
