from uuid import uuid4

from django.db import models


class Trophy(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid4)
    picture = models.BinaryField(null=True)
    held_for = models.DurationField(null=True)
    winner = models.ForeignKey("players.Player", models.CASCADE, related_name="+")
    games = models.ManyToManyField("matches.Game", related_name="+")
