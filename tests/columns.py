"""The club's tables and columns, from Django's registry, for the tests that a new one must not slip past."""

from django.apps import apps
from django.db import models

from ratings.models import Derived
from transfer.backup import LEFT_OUT

NOT_TYPED = {
    "core.Club": {"time_zone", "language", "address"},
    "core.Alias": {"model", "digest"},
    "core.Entry": {"subject", "action"},
    "players.Member": {"password"},
    "players.Link": {"kind", "token"},
    "matches.Receipt": {"key", "content"},
    "matches.Term": {"digest"},
    "matches.Session": {"expansions"},  # These two hold JSON. `tests/matches/test_records.py` tries their texts.
    "matches.Score": {"parts"},
    "ratings.Rules": {"system"},
    "ratings.StartingRating": {"system"},
    "transfer.Mark": {"key", "fate", "content"},
}


def club_models():
    found = apps.get_models(include_auto_created=True)
    return [model for model in found if model._meta.app_label not in LEFT_OUT and not issubclass(model, Derived)]


def free_text():
    """The columns in which people can write what they like."""
    return [
        field
        for model in club_models()
        for field in model._meta.fields
        if isinstance(field, models.CharField | models.TextField) and field.editable and not field.choices
        if field.name not in NOT_TYPED.get(model._meta.label, ())
    ]
