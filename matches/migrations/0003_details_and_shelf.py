import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("matches", "0002_initial"),
        ("players", "0002_adult_on_help"),
    ]

    operations = [
        migrations.CreateModel(
            name="Term",
            fields=[
                ("id", models.AutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "field",
                    models.CharField(
                        choices=[
                            ("played_as", "Played as"),
                            ("variant", "Variant"),
                            ("expansions", "Expansions"),
                            ("parts", "Score pad"),
                        ],
                        max_length=20,
                    ),
                ),
                ("name", models.CharField(max_length=150, verbose_name="Name")),
                ("digest", models.CharField(max_length=64)),
            ],
        ),
        migrations.AddField(
            model_name="game",
            name="bgg_id",
            field=models.PositiveIntegerField(blank=True, null=True, verbose_name="Number on BoardGameGeek"),
        ),
        migrations.AddField(
            model_name="game",
            name="brought_by",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="players.player",
                verbose_name="Brought by",
            ),
        ),
        migrations.AddField(
            model_name="game",
            name="max_players",
            field=models.PositiveSmallIntegerField(blank=True, null=True, verbose_name="Most players"),
        ),
        migrations.AddField(
            model_name="game",
            name="min_players",
            field=models.PositiveSmallIntegerField(blank=True, null=True, verbose_name="Fewest players"),
        ),
        migrations.AddField(
            model_name="game",
            name="minutes",
            field=models.PositiveIntegerField(blank=True, null=True, verbose_name="Usual minutes"),
        ),
        migrations.AddField(
            model_name="game",
            name="owned",
            field=models.BooleanField(default=False, verbose_name="The club owns it"),
        ),
        migrations.AddField(
            model_name="game",
            name="pad",
            field=models.TextField(blank=True, default="", verbose_name="Score pad categories"),
        ),
        migrations.AddField(
            model_name="game",
            name="pad_rounds",
            field=models.BooleanField(default=False, verbose_name="The score pad has rounds"),
        ),
        migrations.AddField(
            model_name="game",
            name="weight",
            field=models.FloatField(default=1.0, verbose_name="Weight"),
        ),
        migrations.AddField(
            model_name="score",
            name="first",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="score",
            name="parts",
            field=models.TextField(blank=True, default=""),
        ),
        migrations.AddField(
            model_name="score",
            name="played_as",
            field=models.TextField(blank=True, default=""),
        ),
        migrations.AddField(
            model_name="session",
            name="expansions",
            field=models.TextField(blank=True, default=""),
        ),
        migrations.AddField(
            model_name="session",
            name="variant",
            field=models.TextField(blank=True, default=""),
        ),
        migrations.AddConstraint(
            model_name="game",
            constraint=models.CheckConstraint(
                condition=models.Q(("weight__range", (0, 4))), name="game_weight_in_range"
            ),
        ),
        migrations.AddField(
            model_name="term",
            name="game",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="terms", to="matches.game"
            ),
        ),
    ]
