"""Downloading a backup, and restoring one into a new site."""

from datetime import UTC, datetime

from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from clubsite.access import for_organizers, require_setup_link
from clubsite.forms.backups import RestoreForm
from clubsite.http import Request, download, posted, refusals_as_messages, refusals_on
from players.models import Member
from transfer import rotation
from transfer.backup import write_backup
from transfer.restore import Backup, restore


@for_organizers
def backups(request: Request) -> HttpResponseBase:
    if request.method == "POST":
        with refusals_as_messages(request):
            response = download("clubsite-backup", "zip", write_backup)
            rotation.note_copy()
            return response
        return redirect("backups")
    found = [(path.name, path.stat()) for path in settings.BACKUP_DIR.glob("*.zip")]
    kept = [(datetime.fromtimestamp(stat.st_mtime, UTC), name, stat.st_size) for name, stat in found]
    context = {
        "kept": sorted(kept, reverse=True),
        "folder": settings.BACKUP_DIR,
        "overdue": rotation.copy_overdue(request.club),
    }
    return render(request, "backups/backups.html", context)


def setup_restore(request: Request, token: str) -> HttpResponse:
    require_setup_link(token)
    form = RestoreForm(posted(request), request.FILES or None)
    if form.is_valid():
        with refusals_on(form):
            restore(Backup(form.cleaned_data["backup"]))
            messages.success(request, _("The club is restored."))
            return redirect(reverse("login") if Member.objects.organizers() else reverse("setup", args=[token]))
    context = {
        "title": _("Restore a backup"),
        "intro": _("A backup brings back the whole club: results, settings, and accounts with their passwords."),
        "form": form,
        "submit": _("Restore"),
    }
    return render(request, "backups/restore.html", context)
