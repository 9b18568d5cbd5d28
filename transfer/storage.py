"""Writing a file whole or not at all, and putting the database's file out of the way."""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from django.db import connection
from django.utils import timezone

from core import serving
from core.messages import Refusal, gettext_noop

UNFINISHED = ".part"


@contextmanager
def whole_file(path: Path) -> Iterator[IO[bytes]]:
    """A file that only its owner can read, and that takes the place of `path` once all of it is on the disk."""
    path = path.resolve()
    if (path.exists() and not path.is_file()) or str(path) == str(connection.settings_dict["NAME"]):
        raise Refusal(gettext_noop("%(path)s is not a file that can be replaced. Give another name."), path=str(path))
    draft = ""
    try:
        handle, draft = tempfile.mkstemp(UNFINISHED, f".{path.name[:50]}.", path.parent)
        with os.fdopen(handle, "wb") as file:
            yield file
            file.flush()
            _sync(file.fileno())
        os.replace(draft, path)
        _sync_folder(path.parent)
    except OSError as error:
        text = gettext_noop("%(path)s could not be written: %(cause)s.")
        raise Refusal(text, path=str(path), cause=error.strerror or error) from error
    finally:
        with suppress(OSError):
            os.unlink(draft)


def _sync(handle: int) -> None:
    os.fsync(handle)
    if sys.platform == "darwin":  # There that stops at the drive's cache.
        import fcntl

        with suppress(OSError):  # Network drives can do no more.
            fcntl.fcntl(handle, fcntl.F_FULLFSYNC)


def _sync_folder(folder: Path) -> None:
    with suppress(OSError):  # Windows cannot open a folder.
        handle = os.open(folder, os.O_RDONLY)
        try:
            _sync(handle)
        finally:
            os.close(handle)


@contextmanager
def database_set_aside() -> Iterator[Path]:
    """Move SQLite's files to a new folder, which leaves an empty database. If the block fails, they come back."""
    if serving.is_running():  # It would go on writing to the files that it has open.
        raise Refusal("The site is still running on this database. Stop it, and run this again.")
    database = Path(connection.settings_dict["NAME"])
    folder = Path(tempfile.mkdtemp(prefix=f"set-aside-{timezone.now().date()}-", dir=database.parent))
    names = [database.name + ending for ending in ("", "-wal", "-shm")]

    def move(source: Path, target: Path) -> None:
        connection.close()
        for name in names:
            (target / name).unlink(missing_ok=True)
            with suppress(FileNotFoundError):
                (source / name).rename(target / name)

    move(database.parent, folder)
    try:
        yield folder
    except BaseException:
        move(folder, database.parent)
        folder.rmdir()
        raise
