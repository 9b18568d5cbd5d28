"""The forms of an import's steps. Each is built from a draft's files and choices, and writes its answers back."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _

from clubsite.forms.fields import DayField, checked
from core.models import Club
from core.names import MAX_NAME, search_key
from core.queries import chunks
from core.translation import choices as labelled
from matches import records as r
from matches.models import records_of
from transfer.choices import ON_CORRECTIONS, ON_DATELESS, ON_DUPLICATES, Choices
from transfer.matching import ONESELF, Matching
from transfer.plan import Plan
from transfer.readers.plays import Reading, check_size

MAX_LISTED = 1000
"""The most names or locations that one page asks about. The rest keep what is proposed."""
MAX_REPEATS = 100
MAX_FILES = 2000
FOLD = 25
UNSAID = [("", "–")]


class FilesInput(forms.FileInput):
    allow_multiple_selected = True


class FilesField(forms.FileField):
    widget = FilesInput

    def clean(self, data: Any, initial: Any = None) -> list[UploadedFile]:
        if len(data or ()) > MAX_FILES:
            raise forms.ValidationError(gettext("One import takes at most %(limit)s files.") % {"limit": MAX_FILES})
        files = [super(FilesField, self).clean(file, initial) for file in data or [None]]
        checked(check_size, sum(file.size for file in files))
        return files


class UploadForm(forms.Form):
    uploads = FilesField(label=_("Files"), help_text=_("Choose several at once if they are pages of one history."))


class ScopeForm(forms.Form):
    """Which of the plays belong to the club."""

    first_day = DayField(label=_("From"), required=False)
    last_day = DayField(label=_("To"), required=False)
    locations = forms.MultipleChoiceField(label=_("Locations"), required=False, widget=forms.CheckboxSelectMultiple)
    people = forms.MultipleChoiceField(label=_("Players"), widget=forms.CheckboxSelectMultiple)
    as_guests = forms.BooleanField(
        label=_("Keep sessions with unticked players, as unnamed guests"),
        required=False,
        help_text=_("Otherwise those sessions are left out."),
    )
    comments = forms.BooleanField(
        label=_("Import comments as notes"), required=False, help_text=_("Every member can read a session's notes.")
    )

    def __init__(self, data: Any, reading: Reading, choices: Choices, club: Club) -> None:
        super().__init__(data, initial=vars(choices) | {"comments": choices.options.get("comments")})
        places = Counter(play.record.location for play in reading.plays).most_common(MAX_LISTED)
        people = Counter(player for play in reading.plays for player in play.record.players).most_common(MAX_LISTED)
        self.places = {str(number): place for number, (place, _count) in enumerate(places)}
        self.keys = [reading.people[person].key for person, _count in people]
        self.fields["locations"].choices = [  # type: ignore[attr-defined]
            (str(number), _counted(place or gettext("No location"), count))
            for number, (place, count) in enumerate(places)
        ]
        self.fields["people"].choices = [  # type: ignore[attr-defined]
            (key, _counted(reading.people[person].name, count)) for key, (person, count) in zip(self.keys, people)
        ]
        self.fields["people"].required = bool(people)
        self.initial["locations"] = [key for key, place in self.places.items() if place not in choices.locations_out]
        self.initial["people"] = sorted(set(self.keys) - set(choices.people_out))
        if len(places) < 2 and not choices.locations_out:
            del self.fields["locations"]
        self.span = [play.record.played_at.astimezone(club.zone) for play in reading.plays[:1] + reading.plays[-1:]]

    def clean(self) -> None:
        first, last = self.cleaned_data.get("first_day"), self.cleaned_data.get("last_day")
        if first and last and last < first:
            self.add_error("last_day", _("The last day is before the first."))

    def store(self, choices: Choices) -> None:
        data = self.cleaned_data
        choices.first_day, choices.last_day = str(data["first_day"] or ""), str(data["last_day"] or "")
        ticked = data.get("locations", self.places)
        choices.locations_out = [place for key, place in self.places.items() if key not in ticked]
        choices.people_out = sorted({*self.keys, *choices.people_out} - set(data["people"]))
        choices.as_guests, choices.options["comments"] = data["as_guests"], data["comments"]


@dataclass
class NameList:
    """Names of one sort. Up to `room` of them stand on the page, and more are folded."""

    title: str
    room: int
    entries: list[dict[str, Any]]

    @property
    def folds(self) -> list["NameList"]:
        parts = chunks(self.entries, FOLD)
        return [NameList(f"{part[0]['name'].label} – {part[-1]['name'].label}", 0, list(part)) for part in parts]

    @property
    def is_open(self) -> bool:
        return len(self.entries) <= self.room or any(entry["name"].errors for entry in self.entries)


class NamesForm(forms.Form):
    """Who and what each name is in the club, and the rules of each new game."""

    use_required_attribute = False  # A browser cannot point at a field that is folded away.

    def __init__(self, data: Any, plan: Plan) -> None:
        super().__init__(data)
        lists = {
            "asked": NameList(gettext("Who is this?"), FOLD, []),
            "alike": NameList(gettext("New names that look like others"), 10, []),
            "proposed": NameList(gettext("New games whose rules the file does not state"), 4, []),
            "new players": NameList(gettext("New players"), 10, []),
            "new games": NameList(gettext("New games"), 2, []),
            "players": NameList(gettext("Names that match players of the club"), 0, []),
            "games": NameList(gettext("Names that match games of the club"), 0, []),
        }
        for group, matching in (("players", plan.players), ("games", plan.games)):
            for sort, entry in self._entries(group, matching):
                lists[sort].entries.append(entry)
        self.lists = [each for each in lists.values() if each.entries]
        self.is_clear = not any(lists[sort].entries for sort in ("asked", "alike", "proposed"))
        if plan.reading.problems:
            label = _("Leave out the sessions that cannot be stored")
            self.fields["skip_bad_rows"] = forms.BooleanField(label=label, required=False)

    def _entries(self, group: str, matching: Matching[Any]) -> Iterator[tuple[str, dict[str, Any]]]:
        """Add the fields of each name, and say which list it belongs in."""
        alike = matching.lookalikes()
        first = {row.pk: position for position, row in reversed(matching.used.items())}
        urgent = sorted(
            matching.used, key=lambda at: (at not in matching.doubts, at not in alike, matching.used[at].pk > 0)
        )
        for position in sorted(urgent[:MAX_LISTED], key=lambda at: search_key(matching.named[at].name)):
            each, row, asked = matching.named[position], matching.used[position], position in matching.doubts
            name = f"{group}:{each.key}"
            initial = "" if asked else row.name
            self.fields[name] = forms.CharField(label=each.name, max_length=MAX_NAME, initial=initial, required=asked)
            self.fields[name].widget.attrs |= {"list": f"{group}-list", "autocomplete": "off"}
            entry: dict[str, Any] = {"name": self[name], "asked": asked, "rules": []}
            entry["alike"] = row.name if asked else alike.get(position)
            sort = f"new {group}" if row.pk < 0 else group
            if group == "games" and row.pk < 0 and first[row.pk] == position:
                rules = {
                    "kind": _select(_("Kind"), labelled(r.KINDS), [], initial=row.kind, required=True),
                    "scoring": _select(_("Scoring"), labelled(r.SCORINGS), [], initial=row.scoring, required=True),
                    "rated": forms.BooleanField(label=_("Rated"), required=False, initial=row.rated),
                }
                self.fields |= {f"{part}:{each.key}": field for part, field in rules.items()}
                entry["rules"] = [self[f"{part}:{each.key}"] for part in rules]
                sort = sort if each.rules else "proposed"
            unnamed = sort == "new players" and row.key in ONESELF
            yield "asked" if asked or unnamed else "alike" if entry["alike"] else sort, entry

    def store(self, choices: Choices) -> None:
        changed = set(self.changed_data)
        if "skip_bad_rows" in changed:
            choices.options["skip_bad_rows"] = True
        for name, value in self.cleaned_data.items():
            group, _colon, key = name.partition(":")
            if group in ("players", "games") and name in changed:
                getattr(choices, group).pop(key, None)
                if value:
                    getattr(choices, group)[key] = value
            elif group == "kind" and changed & set(parts := [name, f"scoring:{key}", f"rated:{key}"]):
                choices.rules[key] = [self.cleaned_data[part] for part in parts]


class RepeatsForm(forms.Form):
    """What to do with plays that the club may have already: one answer for each kind, and exceptions."""

    def __init__(self, data: Any, plan: Plan) -> None:
        choices = plan.choices
        super().__init__(data, initial=vars(choices) | choices.exceptions)
        self.groups = {}
        asked = {question.option for question in plan.reading.questions}
        for name, repeats, answers in (
            ("dateless", plan.history.redated, labelled(ON_DATELESS)),
            ("corrections", plan.corrections, labelled(ON_CORRECTIONS)),
            ("duplicates", plan.duplicates, labelled(ON_DUPLICATES)),
        ):
            if not repeats or (name == "corrections" and "dateless" in asked):
                continue
            self.fields[name] = _select(_("For each of these"), answers, required=name != "dateless" or name in asked)
            stored = records_of(each.session for each in repeats[:MAX_REPEATS])
            items = []
            for play, session in repeats[:MAX_REPEATS]:
                row = gettext("%(file)s, row %(row)s:") % {"file": play.file, "row": play.row}
                field = _select(
                    row if name == "dateless" else plan.describe(play.record), answers, [("", _("As chosen above"))]
                )
                self.fields[play.keys[0]] = field
                was = session in stored and plan.describe(stored[session])
                items.append({"field": self[play.keys[0]], "session": session, "stored": was})
            self.groups[name] = {"all": self[name], "listed": items, "count": len(repeats)}

    def store(self, choices: Choices) -> None:
        answers = dict(self.cleaned_data)
        choices.duplicates = answers.pop("duplicates", choices.duplicates)
        choices.corrections = answers.pop("corrections", choices.corrections)
        choices.dateless = answers.pop("dateless", choices.dateless)
        choices.exceptions = {key: answer for key, answer in answers.items() if answer}


def _select(
    label: Any, options: list[Any], blank: list[Any] = UNSAID, initial: str = "", required: bool = False
) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, choices=[*blank, *options], initial=initial, required=required)


def _counted(name: str, count: int) -> str:
    return ngettext("%(name)s (%(count)s play)", "%(name)s (%(count)s plays)", count) % {"name": name, "count": count}
