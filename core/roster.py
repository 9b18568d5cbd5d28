"""Naming players and games, and finding them by name."""

from typing import TypeVar

from django.contrib.auth.base_user import AbstractBaseUser
from django.dispatch import Signal

from core.changelog import save_logged
from core.messages import Refusal, gettext_noop
from core.models import Named
from core.names import check_name, name_key, near_matches
from core.writes import write_lock

N = TypeVar("N", bound=Named)

anonymized = Signal()
"""Sent under the write lock with the `player` and the `names` that must no longer be stored."""


def save_named(row: N, actor: AbstractBaseUser | None) -> N:
    """Add or change a player or game. An old name keeps leading to it, for waiting results and later imports."""
    check_name(row.name)
    with write_lock():
        if other := type(row).objects.filter(key=name_key(row.name)).exclude(pk=row.pk).first():
            raise Refusal(gettext_noop("There is a “%(name)s” already."), "name", name=other.name)
        before = save_logged(row, actor)
        if before and name_key(before["name"]) != row.key:
            row.add_alias(before["name"])
    return row


def unknown_name(model: type[Named], name: str, field: str = "") -> Refusal:
    if similar := near_matches(name, model.objects.values_list("name", flat=True)):
        return Refusal(
            gettext_noop("There is no “%(name)s”. Did you mean %(other)s?"), field, name=name, other=similar[0]
        )
    return Refusal(gettext_noop("There is no “%(name)s”."), field, name=name)


def get_named(model: type[N], name: str, field: str = "") -> N:
    check_name(name, field)
    if found := model.find(name):
        return found
    raise unknown_name(model, name, field)
