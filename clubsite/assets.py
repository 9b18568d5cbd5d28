"""Static files and translations, ready to serve with no build step."""

import hashlib
import os
from functools import cache
from pathlib import Path

import polib
from django.conf import settings
from django.contrib.staticfiles import finders
from django.contrib.staticfiles.storage import StaticFilesStorage

from clubsite.environment import ASSETS


class VersionedStorage(StaticFilesStorage):
    """Each address names its file's content, so browsers may keep it for good."""

    def url(self, name: str | None) -> str:
        return f"{super().url(name)}?v={_version(name)}"


@cache
def _version(name: str) -> str:
    return hashlib.sha256(Path(str(finders.find(name))).read_bytes()).hexdigest()[:8]


def compile_translations() -> None:
    """Compile changed catalogues into the data folder. Django's own command needs gettext, which users lack."""
    for source in (ASSETS / "locale").glob("*/LC_MESSAGES/*.po"):
        target = Path(settings.LOCALE_PATHS[0]) / source.relative_to(ASSETS / "locale").with_suffix(".mo")
        stamp = source.stat().st_mtime_ns
        if not target.exists() or target.stat().st_mtime_ns != stamp:
            target.parent.mkdir(parents=True, exist_ok=True)
            draft = target.with_suffix(f".{os.getpid()}")
            polib.pofile(str(source)).save_as_mofile(str(draft))
            os.utime(draft, ns=(stamp, stamp))
            draft.replace(target)
