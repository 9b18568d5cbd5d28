"""The change log in words."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from django.apps import apps
from django.core.exceptions import FieldDoesNotExist
from django.template.defaultfilters import date
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy

from clubsite.presenters.sessions import seat_name
from core.figures import number
from core.models import Entry
from matches import records as r
from matches.models import Game
from players.models import Member, Player
from ratings.systems import DEFAULT, SYSTEMS

SUBJECTS = {
    "session": gettext_lazy("Session"),
    "player": gettext_lazy("Player"),
    "game": gettext_lazy("Game"),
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
    "reset": gettext_lazy("given a password-reset link"),
    "issued": gettext_lazy("issued"),
    "revoked": gettext_lazy("revoked"),
}
MODELS = {"player": "players", "game": "matches", "club": "core", "season": "ratings", "startingrating": "ratings"}
PAGES = {"session": "/sessions/{}/", "player": "/players/{}/", "game": "/games/{}/", "import": "/manage/import/{}/"}


@dataclass
class Change:
    entry: Entry
    subject: str
    name: str
    action: str
    differences: list[tuple[str, str, str]]  # What, before, after.

    @property
    def url(self) -> str:
        return PAGES.get(self.entry.subject, "").format(self.entry.subject_id)

    @property
    def revertible(self) -> bool:
        return self.entry.subject == "session" and self.entry.before is not None

    @property
    def old_settings_url(self) -> str:
        """For a change of rating system, the preview of going back."""
        if self.entry.subject != "rules":
            return ""
        game = (self.entry.before or self.entry.after)["game"]
        old = self.entry.before or {"system": "club" if game else DEFAULT.name, "parameters": vars(DEFAULT)}
        values = {"game": game, "system": old["system"], **old["parameters"], "preview": 1}
        return "/manage/ratings/?" + urlencode({key: "" if value is None else value for key, value in values.items()})


def describe_entries(entries: Iterable[Entry]) -> list[Change]:
    """Describe entries, whose actors the caller has selected with them, in a fixed number of queries."""
    entries = list(entries)
    states = [state for entry in entries for state in (entry.before, entry.after) if state]

    def ids(subject: str) -> set[int]:
        seats = [seat for state in states for seat in state.get("seats", ())]
        found = [state.get(subject) for state in states + seats] + [
            e.subject_id for e in entries if e.subject == subject
        ]
        return set(filter(None, found))

    names = {
        "player": Player.names(ids("player")),
        "game": Game.names(ids("game")),
        "member": dict(Member.objects.filter(pk__in=ids("member") or [0]).values_list("pk", "username")),
    }
    return [_describe(entry, names) for entry in entries]


def _describe(entry: Entry, names: dict[str, dict[int, str]]) -> Change:
    describe = _session if entry.subject == "session" else _fields
    before, after = (describe(entry.subject, state, names) if state else {} for state in (entry.before, entry.after))
    state = entry.after or entry.before or {}
    about = [names[kind].get(state[kind], "") for kind in ("player", "game") if state.get(kind)]
    name = names.get(entry.subject, {}).get(entry.subject_id or 0) or state.get("name") or ", ".join(about)
    differences = [
        (label, before.get(label, ""), after.get(label, ""))
        for label in {**before, **after}
        if before.get(label, "") != after.get(label, "")
    ]
    subject, action = SUBJECTS.get(entry.subject, entry.subject), ACTIONS.get(entry.action, entry.action)
    return Change(entry, str(subject), name, str(action), differences)


def _session(subject: str, state: dict[str, Any], names: dict[str, dict[int, str]]) -> dict[str, str]:
    record = r.Record.from_json(state)
    return {
        _("Game"): names["game"].get(record.game, ""),
        _("Time"): date(timezone.localtime(record.played_at), "DATETIME_FORMAT"),
        _("Result"): ", ".join(_seat(seat, names["player"]) for seat in record.seats),
        _("Kind"): record.kind and _(r.KINDS[record.kind]),
        _("Scoring"): record.scoring and _(r.SCORINGS[record.scoring]),
        _("Status"): "" if record.status == r.FINISHED else _(r.STATUSES[record.status]),
        _("Friendly"): _text(record.friendly or None),
        _("Weight"): "" if record.weight == 1 else number(record.weight),
        _("Location"): record.location,
        _("Minutes"): number(record.duration),
        _("Notes"): record.notes,
    }


def _seat(seat: r.Seat, names: dict[int, str]) -> str:
    remarks = [
        seat.place and _("place %(place)s") % {"place": seat.place},
        seat.outcome and _(r.OUTCOMES[seat.outcome]).lower(),
        seat.team and _("team %(team)s") % {"team": seat.team},
        seat.tiebreak and _("tie-break"),
        seat.walked_out and _("walked out"),
    ]
    remark = ", ".join(str(each) for each in remarks if each)
    return " ".join(filter(None, [seat_name(seat, names), number(seat.score), remark and f"({remark})"]))


def _fields(subject: str, state: dict[str, Any], names: dict[str, dict[int, str]]) -> dict[str, str]:
    if subject == "rules":
        system = SYSTEMS[state["system"]](**state["parameters"])
        return {_("Rating system"): _(system.label)} | {_(label): number(value) for label, value in system.settings()}
    described = {}
    for key, value in state.items():
        if key in ("player", "game"):
            described[str(SUBJECTS[key])] = names[key].get(value, "")
        elif key == "sessions":
            described[_("Sessions")] = _text(value)
        elif subject in MODELS:
            with suppress(FieldDoesNotExist):
                field = apps.get_model(MODELS[subject], subject)._meta.get_field(key)
                described[str(field.verbose_name)] = _text(dict(field.choices or ()).get(value, value))
    return described


def _text(value: Any) -> str:
    if isinstance(value, bool):
        return _("Yes") if value else _("No")
    return number(value) if value is None or isinstance(value, float) else str(value)
