"""What a running site leaves in its data folder, so that commands can tell that it runs, and where."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.conf import settings
from django.core.files import locks

DEFAULT_HOST, DEFAULT_PORT = "127.0.0.1", 8000
_LOCK, _ADDRESS = "serving.lock", "address"


@contextmanager
def running_at(address: str) -> Iterator[None]:
    with suppress(OSError):  # On PostgreSQL the site can run with this disk full.
        (settings.DATA_DIR / _ADDRESS).write_text(address)
    with (settings.DATA_DIR / _LOCK).open("a+") as file:
        locks.lock(file, locks.LOCK_SH)
        yield


def is_running() -> bool:
    with (settings.DATA_DIR / _LOCK).open("a+") as file:
        return not locks.lock(file, locks.LOCK_EX | locks.LOCK_NB)


def last_address() -> str:
    file = settings.DATA_DIR / _ADDRESS
    return (file.exists() and file.read_text()) or f"http://{DEFAULT_HOST}:{DEFAULT_PORT}"
