"""A migration step that stores a table's rows in its primary key's own tree on SQLite.

That halves the work of a replay's writes and of finding a past rating. Django drops the setting when it rebuilds
a table, so a migration that alters one of these tables should end with `cluster` again.
"""

from typing import Any

from django.db import migrations


def cluster(*tables: str) -> migrations.RunPython:
    def rebuild(apps: Any, editor: Any) -> None:
        for table in tables if editor.connection.vendor == "sqlite" else ():
            with editor.connection.cursor() as cursor:
                cursor.execute(
                    "SELECT sql FROM sqlite_master WHERE tbl_name = %s AND sql <> '' ORDER BY type DESC", [table]
                )
                create, *indexes = (sql for (sql,) in cursor.fetchall())
            moves = [f"INSERT INTO {table} SELECT * FROM unclustered", "DROP TABLE unclustered"]
            for sql in [f"ALTER TABLE {table} RENAME TO unclustered", f"{create} WITHOUT ROWID", *moves, *indexes]:
                editor.execute(sql)

    return migrations.RunPython(rebuild, migrations.RunPython.noop)
