"""The change log in words."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from django.apps import apps
from django.conf import settings
from django.core.exceptions import FieldDoesNotExist
from django.db.models import DateField
from django.template.defaultfilters import date
from django.urls import reverse
from django.utils import timezone
from django.utils.text import Truncator
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy

from clubsite.forms.session_form import SessionForm
from clubsite.presenters.sessions import remarks, seat_name, value_text
from core.models import Entry, Named, parts_of
from core.translation import number
from core.writes import LockedModel
from matches import records as r
from matches.edits import Combined
from matches.models import Game
from players.models import Member, Player
from ratings.systems import DEFAULT, SYSTEMS

SUBJECTS = {
    "session": gettext_lazy("Session"),
    "player": gettext_lazy("Player"),
    "game": gettext_lazy("Game"),
    "term": gettext_lazy("Detail of a game"),
    "member": gettext_lazy("Member"),
    "club": gettext_lazy("Club settings"),
    "rules": gettext_lazy("Rating system"),
    "startingrating": gettext_lazy("Starting rating"),
    "season": gettext_lazy("Season"),
    "import": pgettext_lazy("noun", "Import"),
    "backup": gettext_lazy("Backup"),
    "join_link": gettext_lazy("Join link"),
    "wall_link": gettext_lazy("Wall display"),
}
ACTIONS = {
    "added": gettext_lazy("added"),
    "changed": gettext_lazy("changed"),
    "completed": gettext_lazy("given details by an import"),
    "deleted": gettext_lazy("deleted"),
    "restored": gettext_lazy("restored"),
    "reverted": gettext_lazy("reverted"),
    "locked": gettext_lazy("locked"),
    "unlocked": gettext_lazy("unlocked"),
    "merged": gettext_lazy("merged"),
    "anonymized": gettext_lazy("anonymized"),
    "undone": gettext_lazy("undone"),
    "approved": gettext_lazy("approved"),
    "linked": gettext_lazy("linked to a player"),
    "promoted": gettext_lazy("made an organizer"),
    "demoted": gettext_lazy("made an ordinary member"),
    "removed": gettext_lazy("removed"),
    "declined": gettext_lazy("declined"),
    "reset": gettext_lazy("given a password-reset link"),
    "issued": gettext_lazy("issued"),
    "revoked": gettext_lazy("revoked"),
}


MODELS = {model._meta.model_name: model for model in apps.get_models() if issubclass(model, LockedModel)}
PAGES = ("session", "player", "game", "import")
"""The subjects that have a page, by the name of its address."""

Names = Mapping[str, Mapping[int, str]]
Differences = list[tuple[str, str, str]]
"""What differs, with its value before and after."""


@dataclass
class Change:
    entry: Entry
    title: str
    action: str
    differences: Differences

    @property
    def url(self) -> str:
        return reverse(self.entry.subject, args=[self.entry.subject_id]) if self.entry.subject in PAGES else ""

    @property
    def is_edit(self) -> bool:
        """Of a session, so that it can be gone back on."""
        return self.entry.subject == "session" and bool(self.entry.before and self.entry.after)

    @property
    def sentence(self) -> str:
        """All of it on one line, short enough for a message."""
        who, when = self.entry.actor or _("the server"), date(timezone.localtime(self.entry.at), "DATETIME_FORMAT")
        values = [
            f"{what}: {' → '.join(filter(None, both))}"
            for what, *both in self.differences
            if self.entry.before and self.entry.after
        ]
        return Truncator("; ".join([f"{self.title}, {self.action} ({who}, {when})", *values]) + ".").chars(250)

    @property
    def old_settings_url(self) -> str:
        """For a change of rating system, the preview of going back."""
        if self.entry.subject != "rules":
            return ""
        game = (self.entry.before or self.entry.after)["game"]
        old = self.entry.before or {"system": "club" if game else DEFAULT.name, "parameters": vars(DEFAULT)}
        values = {"game": game, "system": old["system"], **old["parameters"], "preview": 1}
        return reverse("rating_settings", query={key: "" if value is None else value for key, value in values.items()})


class Clash:
    """What an editor is told when the session has changed since they opened it, by these `saves`, latest first."""

    def __init__(self, form: SessionForm, stored: r.Record, both: Combined, saves: list[Entry]) -> None:
        self.changes = compare_records(form.base or stored, stored, form.new)
        self.conflicts = compare_records(both.rival, both.record, form.new)
        self.entry = saves[0] if self.changes and saves and r.Record.from_json(saves[0].after) == stored else None
        self.by_another = bool(self.changes) and not (saves and all(each.actor == form.member for each in saves))


def compare_records(one: r.Record, other: r.Record, new: dict[int, Named]) -> Differences:
    """Of the seats, only those that differ, unless it is their order or their number that does."""
    found = _names([one.to_json(), other.to_json()])
    names = {subject: {**known, **{pk: row.name for pk, row in new.items()}} for subject, known in found.items()}
    gone, come = ([seat for seat in a.seats if seat not in b.seats] for a, b in ((one, other), (other, one)))
    if gone or come:
        one, other = replace(one, seats=gone), replace(other, seats=come)
    return _differences(_session(one, names), _session(other, names))


def describe_entries(entries: Iterable[Entry]) -> list[Change]:
    """The caller has selected the actors with the entries. It takes a fixed number of queries."""
    entries = list(entries)
    states = [state for each in entries for state in (each.before, each.after) if state]
    names = _names(states + [{each.subject: each.subject_id} for each in entries])
    return [_describe(entry, names) for entry in entries]


def _names(states: list[dict[str, Any]]) -> Names:
    holders = [part for state in states for part in parts_of(state)]
    ids = {key: {holder[key] for holder in holders if holder.get(key)} for key in ("player", "game", "member")}
    ids["player"] |= {holder["brought_by"] for holder in holders if holder.get("brought_by")}
    members = dict(Member.objects.filter(pk__in=ids["member"]).values_list("pk", "username"))
    return {"player": Player.names(ids["player"]), "game": Game.names(ids["game"]), "member": members}


def _differences(before: dict[str, str], after: dict[str, str]) -> Differences:
    pairs = ((label, before.get(label, ""), after.get(label, "")) for label in before | after)
    return [(label, old, new) for label, old, new in pairs if old != new]


def _session(record: r.Record, names: Names) -> dict[str, str]:
    return {
        _("Game"): names["game"].get(record.game, ""),
        _("Time"): date(timezone.localtime(record.played_at), "DATETIME_FORMAT"),
        _("Result"): ", ".join(_seat(seat, names["player"]) for seat in record.seats),
        **{_(r.FIELDS[name].label): value_text(value, r.FIELDS[name]) for name, value in r.stated(record).items()},
    }


def _seat(seat: r.Seat, names: Mapping[int, str]) -> str:
    remark = ", ".join(remarks(seat, "role", "score"))
    return " ".join(filter(None, [seat_name(seat, names), number(seat.score), remark and f"({remark})"]))


def _describe(entry: Entry, names: Names) -> Change:
    before, after = (_fields(entry.subject, state, names) if state else {} for state in (entry.before, entry.after))
    state = entry.after or entry.before or {}
    about = [names[kind].get(state[kind], "") for kind in ("player", "game") if state.get(kind)]
    name = names.get(entry.subject, {}).get(entry.subject_id or 0) or ", ".join(about) or state.get("name")
    subject, action = SUBJECTS.get(entry.subject, entry.subject), ACTIONS.get(entry.action, entry.action)
    return Change(entry, f"{subject}: {name}" if name else str(subject), str(action), _differences(before, after))


def _fields(subject: str, state: dict[str, Any], names: Names) -> dict[str, str]:
    if subject == "session":
        return _session(r.Record.from_json(state), names)
    if subject == "rules":
        system = SYSTEMS[state["system"]](**state["parameters"])
        return {_("Rating system"): _(system.label)} | {_(label): number(value) for label, value in system.settings()}
    described = {}
    for key, value in state.items():
        if key in ("player", "game"):
            described[str(SUBJECTS[key])] = names[key].get(value, "")
        elif key == "brought_by":
            described[_("Brought by")] = names["player"].get(value, "")
        elif subject == "term":
            described[_(r.FIELDS[state["field"]].label)] = state["name"]
        elif key == "sessions":
            described[_("Sessions")] = value_text(value)
        elif key == "champions":
            described[_("Champions")] = ", ".join(names["player"].get(each["player"], "?") for each in value)
        elif subject in MODELS:
            with suppress(FieldDoesNotExist):
                field: Any = MODELS[subject]._meta.get_field(key)
                described[str(field.verbose_name)] = _stored_text(field, value)
    return described


def _stored_text(field: Any, value: Any) -> str:
    if isinstance(field, DateField):
        return date(field.to_python(value))
    if field.name == "system":
        return _(SYSTEMS[value].label)
    labels = settings.LANGUAGES if field.name == "language" else field.choices or ()
    return value_text(dict(labels).get(value, value)).replace("\n", ", ")
