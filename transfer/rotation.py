"""The backups that the site makes by itself, and the reminder to take one elsewhere."""

import json
import zipfile
from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.db import connections
from django.utils import timezone

from core.models import Club
from matches.models import Session
from transfer.backup import MANIFEST, schema_of, write_backup
from transfer.models import Draft
from transfer.restore import DAMAGE, has_club
from transfer.storage import UNFINISHED, whole_file

KEPT = {"daily": 14, "before-migrating": 5, "before-restoring": 5}
COPY_EVERY = timedelta(days=30)
DRAFT_LIFE = timedelta(days=7)


def backup_before_migrating() -> Path | None:
    """None for a database that has no tables yet."""
    return keep_backup("before-migrating") if schema_of(connections["default"])[0] else None


def daily_backup() -> Path | None:
    """Make today's backup unless it exists. An empty site makes none, lest they push out those of a lost club."""
    Draft.objects.filter(at__lt=timezone.now() - DRAFT_LIFE).delete()
    today = timezone.now().date().isoformat()
    if any(today in latest.name for latest in _in_order("daily")[-1:]) or not has_club():
        return None
    taken = (settings.BACKUP_DIR / f"daily-{today}.zip").exists()  # On a day when the clock was wrong.
    return keep_backup("daily", "" if taken else today)


def keep_backup(reason: str, stamp: str = "") -> Path:
    """Make a backup in the backup folder, and only then drop the oldest of its kind."""
    folder: Path = settings.BACKUP_DIR
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    for leftover in folder.glob(f".{reason}-*{UNFINISHED}"):
        if leftover.stat().st_mtime < timezone.now().timestamp() - 3600:  # Newer ones may be another process's.
            leftover.unlink(missing_ok=True)
    path = folder / f"{reason}-{stamp or timezone.now().strftime('%Y-%m-%d-%H%M%S')}.zip"
    earlier = [each for each in _in_order(reason) if each != path]
    with whole_file(path) as file:
        write_backup(file, serial=max(map(_serial, earlier), default=0) + 1)
    # One from the future shows that the clock was wrong then or is now, so it neither goes nor counts.
    past = [each for each in earlier if each.stem < path.stem]
    for old in past[: 1 - KEPT[reason]]:
        old.unlink(missing_ok=True)
    return path


def _in_order(reason: str) -> list[Path]:
    """In the order of their making, whatever the clock said."""
    return sorted(settings.BACKUP_DIR.glob(f"{reason}-????-??-??*.zip"), key=lambda path: (_serial(path), path.stem))


def _serial(path: Path) -> int:
    try:
        with zipfile.ZipFile(path) as archive:
            return int(json.loads(archive.read(MANIFEST))["serial"])
    except (OSError, *DAMAGE):  # It is unreadable, or from a version that did not number them.
        return 0


def note_copy() -> None:
    Club.objects.update(copied_at=timezone.now())


def copy_overdue(club: Club) -> bool:
    """Whether a month has passed since a copy left the machine, or if none has, since the first session was entered."""
    since = club.copied_at or Session.objects.order_by("pk").values_list("entered_at", flat=True).first()
    return since is not None and timezone.now() - since > COPY_EVERY
