from typing import Any

from django.db import migrations


def forget_odds(apps: Any, editor: Any) -> None:
    """They took the side with the most points for the winner. The next request for a chance works them out again."""
    for name in ("Odds", "Checkpoint"):
        apps.get_model("ratings", name).objects.using(editor.connection.alias).all().delete()


class Migration(migrations.Migration):
    dependencies = [("ratings", "0002_replay_before_commit")]

    operations = [migrations.RunPython(forget_odds, migrations.RunPython.noop)]
