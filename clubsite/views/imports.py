"""The pages of an import. Each step reads the draft's files afresh, so no process holds any state."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.utils import timezone, translation
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from clubsite.access import for_organizers
from clubsite.forms import imports as forms
from clubsite.http import Request, page_of, posted, refusals_as_messages
from clubsite.stale import about, check_seen, moves_ratings
from core.database import is_outage
from core.messages import Refusal, gettext_noop
from core.names import tidy
from core.translation import say
from core.writes import write_lock
from matches import records as r
from matches.models import Game
from matches.results import UNRATED, judge
from players.models import Player
from transfer import undo
from transfer.choices import Choices
from transfer.importer import Job, title_of
from transfer.models import Draft, DraftFile, Import
from transfer.plan import TALLY, Plan
from transfer.precedents import recall
from transfer.readers import plays

STEPS = {
    "columns": gettext_lazy("File"),
    "scope": gettext_lazy("Selection"),
    "names": gettext_lazy("Names"),
    "repeats": gettext_lazy("Repeats"),
    "preview": gettext_lazy("Preview"),
}
LISTED = 50
STREAM_HERE = "<!-- progress -->"


@for_organizers
def imports(request: Request) -> HttpResponse:
    form = forms.UploadForm(posted(request), request.FILES or None)
    if form.is_valid():
        files = [(tidy(file.name), file.read()) for file in form.cleaned_data["uploads"]]
        choices = recall(files, request.club)
        with transaction.atomic():
            draft = Draft.objects.create(title=title_of(files), choices=asdict(choices) if choices.recalled else {})
            for name, data in files:
                DraftFile.objects.create(draft=draft, name=name, data=data)
        return redirect("import_step", draft.pk, "preview") if choices.recalled else redirect(draft)
    context = {
        "form": form,
        "drafts": Draft.objects.order_by("-pk"),
        "page": page_of(request, Import.objects.order_by("-pk").only("at", "title", "tally", "undone")),
        "megabytes": plays.MAX_BYTES // 10**6,
        "sessions": plays.MAX_PLAYS,
        "seats": r.MAX_SEATS,
        "files": forms.MAX_FILES,
    }
    return render(request, "imports/imports.html", context)


@for_organizers
@never_cache  # Back then brings the step with the choices as they are now.
def import_step(request: Request, pk: int, step: str) -> HttpResponse:
    if step not in STEPS:
        raise Http404
    if done := Import.made_from(pk):
        return redirect(done)
    draft = get_object_or_404(Draft, pk=pk)
    choices = Choices(**draft.choices)
    reading = choices.read(draft.contents(), request.club)
    following = dict(zip(STEPS, list(STEPS)[1:]))
    context: dict[str, Any] = {"draft": draft, "step": step, "steps": STEPS, "reading": reading}
    form: forms.ScopeForm | forms.NamesForm | forms.RepeatsForm
    if reading.problems or reading.questions:
        return redirect(draft)
    elif step == "scope":
        form = forms.ScopeForm(posted(request), reading, choices, request.club)
    else:
        plan = Plan(reading, choices, request.club)
        if step == "names":
            form = forms.NamesForm(posted(request), plan)
            for group, matching in (("players", plan.players), ("games", plan.games)):
                context[group] = sorted(row.name for row in matching.by_id.values())
        elif reading.problems or plan.players.doubts:
            return redirect("import_step", pk, "names")
        elif step == "preview" and reading.questions:
            return redirect("import_step", pk, "repeats")
        elif step == "preview":
            return render(request, "imports/preview.html", context | _preview(plan))
        elif not (form := forms.RepeatsForm(posted(request), plan)).groups:
            return redirect("import_step", pk, "preview")
    if form.is_valid():
        with refusals_as_messages(request), write_lock():
            check_choices(request, get_object_or_404(Draft, pk=pk))
            form.store(choices)
            Draft.objects.filter(pk=pk).update(choices=asdict(choices))
            return redirect("import_step", pk, following[step])
    return render(request, f"imports/{step}.html", context | {"form": form})


def check_choices(request: Request, draft: Draft) -> None:
    """A draft is not in the change log, so its forms carry a version."""
    if request.POST.get("version", draft.version) != draft.version:
        raise Refusal(gettext_noop("Nothing was done: this import's choices have changed since you opened the page."))


def _preview(plan: Plan) -> dict[str, Any]:
    def listed(some: list[plays.Play]) -> list[str]:
        return [plan.describe(play.record) for play in some[:LISTED]]

    latest = plan.added[: -LISTED - 1 : -1]
    verdicts = [judge(play.record, plan.rules[play.record.game]) for play in latest]
    return {
        "tally": _tally(plan.tally),
        "changes": plan.changes_something,
        "completed_games": plan.completion.game_names,
        "new_players": len(plan.players.new()),
        "new_games": len(plan.games.new()),
        "sessions": [(line, _(r.SCORINGS[each.scoring]), each.unrated) for line, each in zip(listed(latest), verdicts)],
        "unrated": [(_(UNRATED[reason]), len(some), listed(some)) for reason, some in plan.unrated.items()],
        "lines": plan.board(),
        "recalled": _recalled(plan),
    }


def _recalled(plan: Plan) -> dict[str, Any] | None:
    """What the steps that were passed over would have shown."""
    choices = plan.choices
    if not (batch := choices.recalled and Import.objects.filter(pk=choices.recalled).first()):
        return None
    people = {person.name for person in plan.reading.people if person.key in choices.people_out}
    out = people | {place or "–" for place in choices.locations_out}
    return {
        "batch": batch,
        "held": [name for name in choices.novelties if name in out],
        "new": [name for name in choices.novelties if name not in out],
        "games": [f"{game.name} ({_(r.SCORINGS[game.scoring])})" for game in plan.games.new()],
        "alike": [
            (names.named[position].name, other)
            for names in (plan.players, plan.games)
            for position, other in names.lookalikes().items()
        ],
    }


def _tally(counts: dict[str, int]) -> list[tuple[str, int]]:
    return [(_(label), counts[fate]) for fate, label in TALLY.items() if counts.get(fate) or fate == "added"]


@for_organizers
@require_POST
def discard_import(request: Request, pk: int) -> HttpResponse:
    with refusals_as_messages(request), write_lock():
        draft = get_object_or_404(Draft, pk=pk)
        check_choices(request, draft)
        draft.delete()
    return redirect("imports")


@for_organizers
@require_POST
def confirm_import(request: Request, pk: int) -> HttpResponseBase:
    """The page is sent while the import runs: its transaction hides any progress that it could store."""
    if done := Import.made_from(pk):
        return redirect(done)
    draft = get_object_or_404(Draft, pk=pk)
    try:
        check_choices(request, draft)
        check_seen(request, moves_ratings)
    except Refusal as refusal:
        messages.error(request, say(refusal))
        return redirect("import_step", pk, "preview")
    job = Job(draft.contents(), Choices(**draft.choices), request.user, pk)
    top, bottom = render_to_string("imports/progress.html", {"draft": draft}, request).split(STREAM_HERE)
    language = translation.get_language()

    def part(name: str, **context: Any) -> str:
        with translation.override(language), timezone.override(request.club.zone):
            return render_to_string(f"imports/progress.html#{name}", {"draft": draft, **context})

    def page() -> Iterator[str]:
        yield top
        try:
            for step in job.run():
                yield part("step", step=step)
        except Refusal as refusal:
            yield part("failed", refusal=refusal)
        except Exception as error:
            if not is_outage(error):
                raise
            yield part("failed")
        else:
            draft.delete()
            yield part("done", batch=Import.objects.filter(draft=pk, at__gte=draft.at).last())
        yield bottom

    # Compression would hold the lines back until the end.
    return StreamingHttpResponse(page(), headers={"Content-Encoding": "identity", "X-Accel-Buffering": "no"})


@for_organizers
def import_page(request: Request, pk: int) -> HttpResponse:
    batch = get_object_or_404(Import, pk=pk)
    if request.method == "POST":
        with refusals_as_messages(request), write_lock():
            check_seen(request, about(batch))
            undo.undo(batch, request.user)
            messages.success(request, _("The import is undone."))
        return redirect(batch)
    context = {
        "batch": batch,
        "tally": _tally(batch.tally),
        "page": page_of(request, undo.spared_sessions(batch).select_related("game").order_by("played_at", "pk")),
    }
    if batch.undone:
        kept = [*Player.objects.in_bulk(batch.players).values(), *Game.objects.in_bulk(batch.games).values()]
        context["kept"] = kept
    return render(request, "imports/import.html", context)
