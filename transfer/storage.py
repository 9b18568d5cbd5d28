"""Writing a file whole or not at all."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from django.db import connection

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
            os.fsync(file.fileno())
        os.replace(draft, path)
    except OSError as error:
        text = gettext_noop("%(path)s could not be written: %(cause)s.")
        raise Refusal(text, path=str(path), cause=error.strerror or error) from error
    finally:
        with suppress(OSError):
            os.unlink(draft)
