from typing import Any
from zoneinfo import ZoneInfo

import django.db.models.deletion
from django.db import migrations, models


def fill_days(apps: Any, schema_editor: Any) -> None:
    """The day that an import gave its rows with no date is that of the sessions which they became."""
    imports, marks, sessions, clubs = (
        apps.get_model(name).objects.using(schema_editor.connection.alias)
        for name in ("transfer.Import", "transfer.Mark", "matches.Session", "core.Club")
    )
    zone = ZoneInfo(clubs.values_list("time_zone", flat=True).first() or "UTC")
    dateless = marks.filter(content__startswith="- ")
    for batch in set(dateless.values_list("batch", flat=True)):
        times = sessions.filter(pk__in=dateless.filter(batch=batch).values("session")).values("played_at")
        if usual := times.annotate(count=models.Count("pk")).order_by("-count", "played_at").first():
            imports.filter(pk=batch).update(day=usual["played_at"].astimezone(zone).date())


class Migration(migrations.Migration):
    dependencies = [
        ("core", "0001_initial"),
        ("matches", "0001_initial"),
        ("transfer", "0002_import_draft"),
    ]

    operations = [
        migrations.CreateModel(
            name="Precedent",
            fields=[
                (
                    "batch",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="precedent",
                        serialize=False,
                        to="transfer.import",
                    ),
                ),
                ("traits", models.JSONField(default=list)),
                ("headers", models.JSONField(default=list)),
                ("columns", models.JSONField(default=list)),
                ("options", models.JSONField(default=dict)),
                ("selection", models.JSONField(default=dict)),
                ("matches", models.JSONField(default=dict)),
            ],
        ),
        migrations.AddField(
            model_name="import",
            name="day",
            field=models.DateField(null=True),
        ),
        migrations.AddField(
            model_name="import",
            name="first_revert",
            field=models.IntegerField(default=0),
        ),
        migrations.AddField(
            model_name="import",
            name="last_revert",
            field=models.IntegerField(default=0),
        ),
        migrations.RunPython(fill_days, migrations.RunPython.noop),
    ]
