"""Static files and translations, ready to serve with no build step."""

import os
from functools import cache
from pathlib import Path
from typing import Any

import polib
from django.conf import settings
from django.core.files import locks
from django.core.management import call_command
from whitenoise.middleware import WhiteNoiseMiddleware

from clubsite.environment import ASSETS


class StaticFilesMiddleware(WhiteNoiseMiddleware):
    """Collects the static files into the data folder as the site starts, one process at a time."""

    def __init__(self, get_response: Any) -> None:
        with (settings.DATA_DIR / "static.lock").open("w") as lock:
            locks.lock(lock, locks.LOCK_EX)
            _collect()
            super().__init__(get_response)


@cache
def _collect() -> None:
    call_command("collectstatic", interactive=False, verbosity=0)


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
