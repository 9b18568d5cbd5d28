"""The first step of an import: how the files are read, and for a sheet its grid."""

from dataclasses import asdict, replace
from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django_htmx.http import HttpResponseClientRefresh

from clubsite.access import for_organizers
from clubsite.forms.sheets import SheetForm
from clubsite.http import Request, refusals_as_messages
from clubsite.presenters.sheets import first_sessions, rows_of
from clubsite.views.imports import STEPS, check_choices
from core.writes import write_lock
from transfer.choices import Choices
from transfer.models import Draft, Import
from transfer.plan import Plan
from transfer.readers.columns import LAYOUTS


@for_organizers
@never_cache  # Back then brings the step with the choices as they are now.
def sheet(request: Request, pk: int) -> HttpResponse:
    """Each change is stored and shown at once. Continue moves on only if nothing is left open."""
    if done := Import.made_from(pk):
        return redirect(done)
    draft = get_object_or_404(Draft, pk=pk)
    context = _context(request, draft, request.POST or None)
    if (form := context["form"]).is_valid():
        stored = False
        with refusals_as_messages(request), write_lock():
            check_choices(request, get_object_or_404(Draft, pk=pk))
            draft.choices = asdict(replace(Choices(**draft.choices), options=form.answered()))
            draft.save(update_fields=["choices"])
            stored = True
        if not request.htmx:
            # What was changed without scripts has not been seen yet. The next step sends back what is still open.
            moves_on = stored and "continue" in request.POST and not form.has_changed()
            return redirect("import_step", pk, "scope") if moves_on else redirect(draft)
        if not stored:  # Another tab got there first.
            return HttpResponseClientRefresh()
        context = _context(request, draft, None)
    return render(request, "sheets/sheet.html", context)


def _context(request: Request, draft: Draft, data: Any) -> dict[str, Any]:
    choices = Choices(**draft.choices)
    reading = choices.read(draft.contents(), request.club)
    # The sessions are shown as they would be if all that is open were answered as proposed, and bad rows left out.
    trial = replace(reading, problems=[], questions=[], skipped=[], skips_bad_rows=True)
    plan = Plan(trial, choices, request.club)
    (reading.skipped if reading.skips_bad_rows else reading.problems).extend(trial.skipped)
    bad = sorted((each for each in reading.problems if each.row), key=lambda each: (each.file, each.row))
    form = SheetForm(data, reading, choices.options, bad)
    places = {(each.file, each.row) for each in bad}
    return {
        "draft": draft,
        "step": "columns",
        "steps": STEPS,
        "form": form,
        "read": reading,
        "bad": len(bad),
        "unreadable": [each for each in reading.problems if not each.row],
        "doubts": [each.remark for each in reading.questions if each.option == "column"],
        "grids": [
            (table, LAYOUTS.get(table.layout), roles, rows_of(table, [column for column, _ in roles], reading, places))
            for table, roles in form.grids
        ],
        "sessions": first_sessions(plan),
        "undated": any(each.option == "date" for each in reading.questions),
        "known": plan.tally["known"],
    }
