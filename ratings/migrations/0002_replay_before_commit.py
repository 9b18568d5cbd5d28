from typing import Any

from django.db import migrations


def empty_a_stale_ledger(apps: Any, editor: Any) -> None:
    """A site that was killed between a write and its replay left marks. An empty ledger is rebuilt after migrating."""
    pending, stale, results = (
        apps.get_model("ratings", name).objects.using(editor.connection.alias)
        for name in ("Pending", "Stale", "Result")
    )
    if pending.exists() or stale.exists():
        results.all().delete()


class Migration(migrations.Migration):
    dependencies = [("ratings", "0001_initial")]

    operations = [
        migrations.RunPython(empty_a_stale_ledger, migrations.RunPython.noop),
        migrations.DeleteModel("Pending"),
        migrations.DeleteModel("Stale"),
    ]
