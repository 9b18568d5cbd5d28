"""The organizers' page for anonymizing a player."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from clubsite.access import for_organizers
from clubsite.forms.anonymizing import AnonymizeForm
from clubsite.http import Request, posted, refusals_as_messages, refusals_on
from clubsite.stale import about, check_seen
from core.writes import write_lock
from players.anonymization import anonymize, mentions_of
from players.models import Player
from transfer.models import Draft


@for_organizers
def anonymize_player(request: Request, pk: int) -> HttpResponse:
    player, form = get_object_or_404(Player, pk=pk), AnonymizeForm(posted(request))
    if player.anonymized:
        with refusals_as_messages(request):
            check_seen(request, about(player))
        return redirect(player)
    ticks = dict.fromkeys(request.POST.get("listed", "").split(), False)
    ticks |= dict.fromkeys(request.POST.getlist("mention"), True)
    if form.is_valid():
        with refusals_on(form), write_lock():
            check_seen(request, about(player))
            anonymize(player, request.user, ticks)
            return redirect(player)
    mentions = mentions_of(player)
    context = {
        "title": _("Anonymize %(name)s") % {"name": player.name},
        "form": form,
        "submit": _("Anonymize"),
        "mentions": [(each, ticks.get(each.key, each.span.likely)) for each in mentions],
        "listed": " ".join(each.key for each in mentions),
        "drafts": Draft.objects.exists(),
    }
    return render(request, "anonymizing/anonymize.html", context)
