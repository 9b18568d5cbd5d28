"""Writing the change log."""

import json
from collections.abc import Callable
from typing import Any

from django.contrib.auth.base_user import AbstractBaseUser
from django.core.serializers.json import DjangoJSONEncoder
from django.db import models

from core.models import Entry
from core.writes import write_lock

Actor = AbstractBaseUser | None
Values = dict[str, Any] | None


def log(
    actor: Actor, subject: str, subject_id: int | None, action: str, before: Values = None, after: Values = None
) -> Entry:
    values = {"subject": subject, "subject_id": subject_id, "action": action, "before": before, "after": after}
    return Entry.objects.create(actor_id=actor.pk if actor else None, **values)


def values_of(row: models.Model) -> dict[str, Any]:
    fields = [field for field in row._meta.fields if field.editable and not field.primary_key]
    return json.loads(json.dumps({field.name: field.value_from_object(row) for field in fields}, cls=DjangoJSONEncoder))


def save_logged(row: models.Model, actor: Actor) -> Values:
    """Save a row and log what changed, if anything did. Returns the values that it had."""
    with write_lock():
        stored = type(row)._default_manager.filter(pk=row.pk).first() if row.pk else None
        before = values_of(stored) if stored else None
        row.save()
        if before != (after := values_of(row)):
            log(actor, str(row._meta.model_name), row.pk, "changed" if stored else "added", before, after)
    return before


def delete_logged(row: models.Model, actor: Actor) -> None:
    with write_lock():
        log(actor, str(row._meta.model_name), row.pk, "deleted", values_of(row))
        row.delete()


def rewrite(entries: models.QuerySet[Entry], change: Callable[[dict[str, Any]], None]) -> None:
    """Let `change` alter each stored state of these entries in place, and save those that it did."""
    altered = []
    for entry in entries.iterator():
        was = repr((entry.before, entry.after))
        for state in filter(None, (entry.before, entry.after)):
            change(state)
        if repr((entry.before, entry.after)) != was:
            altered.append(entry)
    for entry in altered:
        entry.save(update_fields=["before", "after"])
