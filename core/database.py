"""What can be wrong with the database: it is away, it is damaged, or it is newer than the code."""

import errno
import sqlite3

from django.db import DatabaseError, InterfaceError, OperationalError, connection
from django.db.migrations.loader import MigrationLoader

_DISK_TROUBLE = {errno.ENOSPC, errno.EDQUOT, errno.EIO, errno.EROFS}


def is_outage(error: BaseException) -> bool:
    """Whether the database or the disk has failed, as opposed to the code that used it."""
    if isinstance(error, OSError):
        return error.errno in _DISK_TROUBLE
    bad_sql = _sqlite_code(error) == sqlite3.SQLITE_ERROR
    return is_damage(error) or (isinstance(error, OperationalError | InterfaceError) and not bad_sql)


def is_damage(error: BaseException) -> bool:
    return _sqlite_code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def _sqlite_code(error: BaseException) -> int:
    return getattr(error.__cause__, "sqlite_errorcode", 0) & 0xFF  # The higher bits only add detail.


def is_damaged() -> bool:
    """Reads the whole of an SQLite file."""
    if connection.vendor != "sqlite":
        return False
    try:
        with connection.cursor() as cursor:
            return cursor.execute("PRAGMA integrity_check(1)").fetchall() != [("ok",)]
    except DatabaseError as error:
        if is_damage(error):
            return True
        raise


def is_newer() -> bool:
    """Whether it has had a migration that this version lacks."""
    loader = MigrationLoader(connection)
    return bool(loader.applied_migrations.keys() - loader.disk_migrations.keys())
