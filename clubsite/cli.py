"""The command line that `clubsite`, `manage.py` and `run.py` share."""

import gc
import io
import os
import sys

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line

from clubsite.environment import HOME


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # Names print whole, whatever the locale.
    gc.set_threshold(10_000)  # Replays and imports make millions of rows, none in a cycle.
    program, *arguments = sys.argv
    if not arguments or (arguments[0].startswith("--") and arguments[0] not in ("--help", "--version")):
        arguments.insert(0, "serve")
    if arguments[0] == "demo":
        # The demo must never touch a real club, whatever the environment points to.
        os.environ["CLUB_DATA_DIR"] = os.environ.get("CLUB_DEMO_DIR") or str(HOME / "demo-data")
        os.environ.pop("DATABASE_URL", None)
        os.environ.pop("CLUB_URL", None)
    os.environ["DJANGO_SETTINGS_MODULE"] = "clubsite.settings"
    try:
        import clubsite.settings  # noqa: F401
    except (ImproperlyConfigured, OSError) as error:
        sys.exit(f"Clubsite cannot start: {error}")
    execute_from_command_line([program, *arguments])
