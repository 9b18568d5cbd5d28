from django.db import migrations, models

from ratings.clustering import cluster


class Migration(migrations.Migration):
    dependencies = [
        ("ratings", "0003_upsets_by_winners"),
    ]

    operations = [
        migrations.CreateModel(
            name="Category",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "game", "name", "session", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("game", models.IntegerField()),
                ("name", models.TextField()),
                ("session", models.IntegerField(db_index=True)),
                ("number", models.SmallIntegerField()),
                ("at", models.BigIntegerField()),
                ("cells", models.SmallIntegerField()),
                ("total", models.FloatField()),
                ("low", models.FloatField()),
                ("high", models.FloatField()),
                ("lead", models.FloatField(null=True)),
                ("points", models.TextField()),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Pick",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "game",
                        "name",
                        "session",
                        "number",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("game", models.IntegerField()),
                ("name", models.TextField()),
                ("session", models.IntegerField(db_index=True)),
                ("number", models.SmallIntegerField()),
                ("at", models.BigIntegerField()),
                ("player", models.IntegerField(null=True)),
                ("share", models.FloatField()),
                ("won", models.BooleanField()),
                ("chance", models.FloatField(null=True)),
            ],
            options={
                "indexes": [models.Index(fields=["player", "game"], name="ratings_pic_player_dade04_idx")],
            },
        ),
        cluster("ratings_pick", "ratings_category"),
    ]
