from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("matches", "0002_initial")]

    operations = [
        migrations.CreateModel(
            "Trophy",
            [
                ("id", models.AutoField(primary_key=True)),
                ("winner", models.ForeignKey("players.Player", models.CASCADE, related_name="+")),
                ("games", models.ManyToManyField("matches.Game", related_name="+")),
            ],
        )
    ]
