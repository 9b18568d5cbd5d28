from django.db import models


class Trophy(models.Model):
    winner = models.ForeignKey("players.Player", models.CASCADE, related_name="+")
    games = models.ManyToManyField("matches.Game", related_name="+")
