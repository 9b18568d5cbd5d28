"""The form of a sheet's plan. It edits the same options as the command line."""

from datetime import date
from typing import Any, NamedTuple

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from clubsite.forms.fields import ChoiceField, DayField
from clubsite.forms.imports import UNSAID
from core.names import MAX_NAME
from core.translation import choices as labelled
from core.translation import say
from matches import records as r
from transfer.readers import cells, columns, dates, frames, headers, questions, tables
from transfer.readers.columns import Column, Table
from transfer.readers.plays import NO_HEADER, UNTIL_REPEAT, Reading, Remark

MAX_COLUMNS, MAX_GRIDS, MAX_BAD_ROWS = 200, 6, 20
"""What one page offers to change. The rest keep what is proposed, and further bad rows follow once these are mended."""
RESHAPING = ("header", "sheet", "sessions_in", "encoding")
"""After a change of one of these, the columns are other ones."""


class BadRow(NamedTuple):
    remark: Remark
    cells: list[forms.BoundField]


def _select(label: Any, options: list[Any]) -> ChoiceField:
    return ChoiceField(label=label, choices=UNSAID + options, required=False)


def _ticks(label: Any, names: list[str], *more: tuple[str, Any]) -> forms.Field:
    choices = list((dict(zip(names, names)) | dict(more)).items())
    return forms.MultipleChoiceField(label=label, choices=choices, required=False, widget=forms.CheckboxSelectMultiple)


def _spelt(column: Column, table: Table) -> str:
    """Its role as `--column` takes it."""
    of_a_side = column.role in ("player", "score") and 0 < column.seat < headers.LOSERS and table.layout == "seats"
    return f"{column.role}:{column.seat}" if of_a_side else column.role


def _roles(own: str, sides: int) -> list[tuple[str, Any]]:
    numbers = sorted({*range(1, sides + 1), int(own.partition(":")[2] or 1)})
    labels = {"player": gettext("Side %(number)s: a player"), "score": gettext("Side %(number)s: score")}
    numbered = [(f"{role}:{n}", label % {"number": n}) for n in numbers for role, label in labels.items()]
    return [*labelled(columns.ROLES)[:5], *numbered, *labelled(columns.ROLES)[5:]]


class SheetForm(forms.Form):
    def __init__(self, data: Any, reading: Reading, options: dict[str, Any], problems: list[Remark]) -> None:
        self.options, self.asked = options, {question.option: question for question in reading.questions}
        day = date.fromisoformat(options["date"]) if options.get("date") else None
        super().__init__(data, initial=options | {"sheet": options.get("sheet") or reading.tabs_read, "date": day})
        self._add_options(reading)
        self.roles: dict[str, tuple[Column, str]] = {}  # By field: its column, and the role that it has now.
        alike = {tuple(table.headers): table for table in reversed(reading.sheets)}
        self.grids = [self._grid(number, table) for number, table in enumerate(list(alike.values())[::-1][:MAX_GRIDS])]
        self.fixes: dict[str, tuple[str, int]] = {}  # By field: its row's key, and its column.
        by_file = {table.file: table for table in reading.sheets}
        self.bad_rows = [self._bad_row(each, by_file.get(each.file)) for each in problems[:MAX_BAD_ROWS]]

    def _add_options(self, reading: Reading) -> None:
        sizes = [(UNTIL_REPEAT, _("Until a player repeats")), *((str(size), str(size)) for size in range(1, 21))]
        rows = [(NO_HEADER, _("There is none")), *((str(row), str(row)) for row in range(1, headers.WITHIN + 1))]
        strangers = [*self.options.get("guest", ()), *(self.asked["guest"].choices if "guest" in self.asked else ())]
        every = {
            "sheet": _ticks(_("Sheets"), reading.tabs),
            "sessions_in": _select(_("The sessions are"), labelled(frames.SESSIONS_IN)),
            "game": forms.CharField(label=_("Game"), max_length=MAX_NAME, required=False),
            "date": DayField(label=_("Day"), required=False),
            "date_order": _select(_("Dates"), labelled(dates.ORDERS)),
            "table_size": _select(_("Players at a table"), sizes),
            "names_in_a_cell": _select(_("Several names in a cell are"), labelled(questions.NAMES_IN_A_CELL)),
            "guest": _ticks(_("Unnamed guests"), strangers, (questions.NO_GUESTS, _("The others are players"))),
            "scoring": _select(_("The results are"), labelled(r.SCORINGS)),
            "trust": _select(_("Where they disagree, go by"), labelled(questions.TRUSTED)),
            "zero": _select(_("0 means"), labelled(questions.ZEROS)),
            "decimal_mark": _select(_("Decimal mark"), labelled(cells.MARKS)),
            "encoding": _select(_("Encoding"), [(name, name) for name in tables.ENCODINGS[1:]]),
            "header": ChoiceField(label=_("Header row"), choices=[("", _("As proposed")), *rows], required=False),
            "skip_bad_rows": forms.BooleanField(label=_("Leave out the sessions that cannot be read"), required=False),
        }
        needless = {"sheet": len(reading.tabs) < 2, "guest": not strangers}
        for name, question in self.asked.items():
            if name in every:
                every[name].help_text = say(question.remark.phrase)
        of_any_file = ("encoding", "skip_bad_rows", "date", "date_order")
        shown = [name for name in every if not needless.get(name) and (reading.sheets or name in of_any_file)]
        self.fields |= {name: every[name] for name in dict.fromkeys([*shown, *self.asked]) if name in every}
        in_view = {*self.asked, "sheet", "header", *(name for name, value in self.options.items() if value)}
        listed = [self[name] for name in self.fields if name != "skip_bad_rows"]
        self.main = [each for each in listed if each.name in in_view]
        self.more = [each for each in listed if each.name not in in_view]

    def _grid(self, number: int, table: Table) -> tuple[Table, list[tuple[Column, forms.BoundField]]]:
        sides, found = max(2, min(8, len(table.columns) // 2)), []
        for column in [each for each in table.columns if each.header or each.texts][:MAX_COLUMNS]:
            name, role = f"column-{number}-{column.index}", _spelt(column, table)
            self.roles[name] = column, role
            choices = [("", _("Choose…"))] * bool(column.doubt) + _roles(role, sides)
            initial = "" if column.doubt else role
            self.fields[name] = ChoiceField(label=column.label, choices=choices, initial=initial, required=False)
            found.append((column, self[name]))
        return table, found

    def _bad_row(self, remark: Remark, table: Table | None) -> BadRow:
        found = []
        if table and 0 < remark.row <= len(table.rows):
            row, key = table.rows[remark.row - 1], table.key_of(remark.row)
            for column in [each for each in table.columns if each.role != "ignore"][: r.MAX_SEATS]:
                text = row[column.index] if column.index < len(row) else ""
                name = f"cell-{key}-{remark.row}-{column.index}"
                self.fields[name] = forms.CharField(label=column.label, initial=text, required=False, max_length=2000)
                self.fixes[name] = key, column.index
                found.append(self[name])
        return BadRow(remark, found)

    def answered(self) -> dict[str, Any]:
        """The options as they are now."""
        data, changed = self.cleaned_data, set(self.changed_data)
        options = self.options | {name: data[name] for name in data.keys() - self.roles.keys() - self.fixes.keys()}
        options["date"] = str(options.get("date") or "")
        if "sheet" in data and not ("sheet" in changed or "continue" in self.data):
            options["sheet"] = self.options.get("sheet", ())  # What is ticked is only a proposal so far.
        # Once one column is corrected, all are pinned as they were shown, so that no other is proposed anew.
        if any(data[name] for name in changed & self.roles.keys()):
            pinned = sorted((name for name in self.roles if data[name]), key=changed.__contains__)
            by_key = {self.roles[name][0].key: data[name] for name in pinned}
            options["column"] = [(role, key) for key, role in by_key.items()]
        if changed.intersection(RESHAPING):
            options["column"] = []
        options["fixes"] = fixes = {key: dict(fix) for key, fix in self.options.get("fixes", {}).items()}
        for name in changed & self.fixes.keys():
            key, column = self.fixes[name]
            fixes.setdefault(key, {})[str(column)] = data[name]
        return {name: value for name, value in options.items() if value}

    def first_doubt(self) -> str:
        """The id of the first role that is asked about."""
        return next((self[name].id_for_label for name, (column, _role) in self.roles.items() if column.doubt), "")
