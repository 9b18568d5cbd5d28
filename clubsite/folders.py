"""Where the site's own files are, and where it keeps a club's."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
INSTALLED = (PACKAGE / "templates").is_dir()

ASSETS = PACKAGE if INSTALLED else PACKAGE.parent
"""Holds `templates`, `static` and `locale`."""

HOME = Path.home() / ".clubsite" if INSTALLED else PACKAGE.parent
"""Holds `data` and `demo-data`, whichever folder a command is run from."""
