"""Where the site's files are, and what the environment and the data folder say for the settings."""

import os
import re
import secrets
import tempfile
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
from django.core.exceptions import ImproperlyConfigured

from core.messages import Refusal, gettext_noop

_ADDRESS = re.compile(r"https?://([a-z0-9.-]+|\[[0-9a-f:]+\])(:[0-9]{1,5})?")
PACKAGE = Path(__file__).resolve().parent
INSTALLED = (PACKAGE / "templates").is_dir()
ASSETS = PACKAGE if INSTALLED else PACKAGE.parent
"""Holds `templates`, `static` and `locale`."""
HOME = Path.home() / ".clubsite" if INSTALLED else PACKAGE.parent
"""Holds `data` and `demo-data`, whichever folder a command is run from."""

LOCK_WAIT = 120
"""Seconds that a writer waits for SQLite's lock: longer than the largest import holds it."""


def club_url() -> str:
    try:
        return clean_address(os.environ.get("CLUB_URL", ""))
    except Refusal as refusal:
        raise ImproperlyConfigured(f"CLUB_URL: {refusal}") from None


def secret_key(folder: Path) -> str:
    file = folder / "secret"
    if not file.exists() or not file.stat().st_size:
        with tempfile.NamedTemporaryFile("w", dir=folder, delete=False) as draft:  # Readable by its owner alone.
            draft.write(secrets.token_urlsafe(50))
        os.replace(draft.name, file)
    return file.read_text().strip()


def database(folder: Path) -> dict[str, Any]:
    config: dict[str, Any] = {"ENGINE": "django.db.backends.sqlite3", "NAME": folder / "club.sqlite3"}
    if url := os.environ.get("DATABASE_URL"):
        if not url.startswith(("postgres://", "postgresql://", "sqlite:///")):
            raise ImproperlyConfigured("DATABASE_URL should look like postgresql://user:password@host/database")
        try:
            config = dict(dj_database_url.parse(url))
        except ValueError as error:
            raise ImproperlyConfigured(f"DATABASE_URL: {error}") from None
    if config["ENGINE"].endswith("sqlite3"):
        pragmas = ["journal_mode=WAL", "journal_size_limit=67108864", "cache_size=-8000"]
        pragmas += ["synchronous=FULL", "fullfsync=ON"]  # On macOS a plain sync stops at the drive's cache.
        config["OPTIONS"] = {
            "transaction_mode": "IMMEDIATE",
            "timeout": LOCK_WAIT,
            "init_command": ";".join(f"PRAGMA {pragma}" for pragma in pragmas),
        }
    else:
        _require_driver()
        config["OPTIONS"] = {"connect_timeout": 5, **config.get("OPTIONS", {})}
    return config | {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}


def _require_driver() -> None:
    try:
        import psycopg  # noqa: F401
    except ImportError:
        raise ImproperlyConfigured(
            "on this machine PostgreSQL needs its client library, libpq. On Debian or Ubuntu: sudo apt install libpq5"
        ) from None


def clean_address(text: str) -> str:
    address = text.strip().lower().rstrip("/")
    try:
        well_formed = _ADDRESS.fullmatch(address) and urlsplit(address).port != 0
    except ValueError:
        well_formed = False
    if address and not well_formed:
        raise Refusal(
            gettext_noop("An address looks like https://club.example.org or http://192.168.1.20:8000, with no path."),
            "address",
        )
    return address
