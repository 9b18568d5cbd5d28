"""The organizers' page for anonymizing a player."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from clubsite.access import for_organizers
from clubsite.forms.anonymizing import AnonymizeForm
from clubsite.http import Request, locked_post, posted, refusals_on
from clubsite.stale import about, check_seen
from core.messages import Refusal, gettext_noop
from players.anonymization import anonymize, mentions_of
from players.models import Player
from transfer.models import Draft


@for_organizers
@locked_post
def anonymize_player(request: Request, pk: int) -> HttpResponse:
    player = get_object_or_404(Player, pk=pk, anonymized=False)
    form, mentions, ticked = AnonymizeForm(posted(request)), mentions_of(player), set(request.POST.getlist("mention"))
    listed, was_listed = [mention.key for mention in mentions], set(request.POST.get("listed", "").split())
    if form.is_valid():
        with refusals_on(form):
            check_seen(request, about(player))
            if set(listed) - was_listed:
                raise Refusal(gettext_noop("Nothing was done: the name stands in new places. Check the list again."))
            anonymize(player, request.user, ticked)
            return redirect(player)
    context = {
        "title": _("Anonymize %(name)s") % {"name": player.name},
        "form": form,
        "submit": _("Anonymize"),
        "mentions": [(each, each.key in ticked if each.key in was_listed else each.span.likely) for each in mentions],
        "listed": " ".join(listed),
        "drafts": Draft.objects.exists(),
    }
    return render(request, "anonymizing/anonymize.html", context)
