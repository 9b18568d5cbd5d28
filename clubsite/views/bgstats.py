"""Filling in the logging form from a BG Stats file."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from clubsite.access import for_members
from clubsite.forms.bgstats import PlayFileForm, form_address
from clubsite.http import Request, posted, refusals_on
from core.translation import say
from transfer.shared_plays import MOST, read_shared


@for_members
def play_file(request: Request) -> HttpResponse:
    """One new play leads straight to the form. Otherwise the plays are listed, to choose from."""
    form = PlayFileForm(posted(request), request.FILES or None)
    context: dict[str, Any] = {"title": _("Log a play from BG Stats"), "form": form, "most": MOST}
    if form.is_valid():
        with refusals_on(form):
            plays, notices = read_shared(form.cleaned_data["file"].read(), request.club)
            for notice in notices[:3]:
                messages.info(request, say(notice))
            if len(plays) == 1 and plays[0].stored is None:
                return redirect(form_address(plays[0]))
            context["plays"] = [(play, form_address(play)) for play in plays]
    return render(request, "bgstats/play_file.html", context)
