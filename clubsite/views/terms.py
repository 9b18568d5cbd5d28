"""The organizers' pages for renaming and merging a game's factions, variants, expansions and categories."""

from typing import Any

from django.contrib import messages
from django.db.models import Min
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from clubsite.access import for_organizers
from clubsite.forms.terms import TermForm
from clubsite.http import Request, locked_post, page_of, posted, refusals_on
from clubsite.stale import check_seen
from matches import records as r
from matches.models import Game, Term
from matches.renames import namesake, rename
from matches.terms import sessions_using


@for_organizers
def term_list(request: Request, pk: int) -> HttpResponse:
    game = get_object_or_404(Game, pk=pk)
    rows = game.terms.values_list("field", "name").annotate(Min("pk"))
    listed = sorted(rows, key=lambda row: (r.TERM_FIELDS.index(row[0]), row[1].casefold()))
    page = page_of(request, [(_(r.FIELDS[field].label), name, term) for field, name, term in listed], 200)
    return render(
        request,
        "terms/list.html",
        {"title": _("Details of %(name)s") % {"name": game.name}, "game": game, "page": page},
    )


@for_organizers
@locked_post
def edit_term(request: Request, pk: int) -> HttpResponse:
    term = get_object_or_404(Term, pk=pk)
    form = TermForm(posted(request), term)
    context: dict[str, Any] = {"title": f"{term.get_field_display()}: {term.name}", "form": form, "term": term}
    if form.is_valid():
        with refusals_on(form):
            check_seen(request, lambda entry: entry.subject == "term" and entry.refers_to(term.game))
            kept = namesake(term, form.cleaned_data["name"])
            if request.POST.get("confirm", "") == kept or not kept:
                rename(term, form.cleaned_data["name"], request.user)
                messages.success(request, _("Merged.") if kept else _("Saved."))
                return redirect("terms", term.game_id)
            context |= {"kept": kept, "count": len(set(sessions_using(term.game_id, term.field, term.name)))}
    return render(request, "terms/edit.html", context)
