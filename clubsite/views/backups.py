"""The club's data to take away, as a backup or as spreadsheets, and restoring a backup into a new site."""

import tempfile
from collections.abc import Callable
from datetime import UTC, datetime
from typing import IO

from django.conf import settings
from django.contrib import messages
from django.http import FileResponse, Http404, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from clubsite.access import for_members, for_organizers, for_viewers, require_setup_link
from clubsite.forms.backups import RestoreForm
from clubsite.forms.leaderboards import BoardChoice
from clubsite.http import Request, posted, refusals_as_messages, refusals_on
from core.messages import Refusal, gettext_noop
from core.models import Club
from players.models import Member
from transfer import export, rotation
from transfer.backup import write_backup
from transfer.restore import Backup, restore


@for_organizers
def backups(request: Request) -> HttpResponseBase:
    if request.method == "POST":
        with refusals_as_messages(request):
            response = _download("clubsite-backup", "zip", write_backup)
            rotation.note_copy()
            return response
        return redirect("backups")
    found = [(path.name, path.stat()) for path in settings.BACKUP_DIR.glob("*.zip")]
    kept = [(datetime.fromtimestamp(stat.st_mtime, UTC), name, stat.st_size) for name, stat in found]
    context = {"kept": sorted(kept, reverse=True), "folder": settings.BACKUP_DIR}
    return render(request, "backups/backups.html", context | {"overdue": rotation.copy_overdue(request.club)})


def setup_restore(request: Request, token: str) -> HttpResponse:
    require_setup_link(token)
    form = RestoreForm(posted(request), request.FILES or None)
    if form.is_valid():
        with refusals_on(form):
            restore(backup := Backup(form.cleaned_data["backup"]))
            messages.success(request, _("The club is restored."))
            advice = _(
                "Accounts, passwords, API tokens and secret links are as they were on %(day)s. "
                "If any was revoked or changed later, do that again."
            )
            messages.warning(request, advice % {"day": date_format(timezone.localtime(backup.made_at))})
            if not settings.CLUB_URL and (address := Club.objects.load().address):
                moved = _("Links and QR codes lead to %(address)s. If the site has moved, change its public address.")
                messages.warning(request, moved % {"address": address})
            return redirect("login") if Member.objects.organizers() else redirect("setup", token)
    context = {"title": _("Restore a backup"), "form": form, "submit": _("Restore")}
    return render(request, "backups/restore.html", context)


@for_members
def export_sessions(request: Request, fmt: str) -> HttpResponseBase:
    if fmt not in export.FORMATS:
        raise Http404
    with refusals_as_messages(request):
        return _download("sessions", fmt, lambda file: export.write_sessions(request.club.zone, fmt, file))
    return redirect("sessions")


@for_viewers
def export_leaderboard(request: Request, fmt: str) -> HttpResponseBase:
    choice = BoardChoice(request.GET)
    if fmt not in export.FORMATS or not choice.is_valid():
        raise Http404
    rows = export.board_rows(choice.lines(request.club))
    with refusals_as_messages(request):
        return _download("leaderboard", fmt, lambda file: export.write(rows, fmt, file))
    return redirect("leaderboard")


def _download(stem: str, fmt: str, write: Callable[[IO[bytes]], None]) -> FileResponse:
    """The file is complete before any of it is sent, so a failure cannot pass for a short download."""
    try:
        file = tempfile.TemporaryFile()  # noqa: SIM115  The response closes it.
        write(file)
        file.seek(0)
    except OSError as error:
        text = gettext_noop("%(path)s could not be written: %(cause)s.")
        raise Refusal(text, path=f"{stem}.{fmt}", cause=error.strerror or error) from error
    name = f"{stem}-{timezone.localdate()}.{fmt}"
    return FileResponse(file, as_attachment=True, filename=name, content_type=export.FORMATS.get(fmt))
