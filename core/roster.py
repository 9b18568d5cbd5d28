"""Adding, renaming and merging players and games, and finding them by name."""

from typing import Any, TypeVar

from core.changelog import Actor, log, rewrite, save_logged
from core.messages import Phrase, Refusal, gettext_noop
from core.models import Alias, Entry, Named, parts_of
from core.names import check_name, name_key, near_matches
from core.signals import merge_previewed, merge_proposed, merged
from core.writes import write_lock

N = TypeVar("N", bound=Named)


def save_named(row: N, actor: Actor) -> N:
    """Add or change a player or game. An old name keeps leading to it, for waiting results and later imports."""
    check_name(row.name)
    with write_lock():
        if other := type(row).objects.filter(key=name_key(row.name)).exclude(pk=row.pk).first():
            raise Refusal(gettext_noop("There is a “%(name)s” already."), "name", name=other.name)
        before = save_logged(row, actor)
        if before and name_key(before["name"]) != row.key:
            row.add_alias(before["name"])
    return row


def likely_meant(model: type[Named], name: str) -> str:
    """For a name that nobody has: that of whoever used to have it, or else a similar one, if any."""
    if renamed := model.find(name):
        return renamed.name
    return next(iter(near_matches(name, model.objects.values_list("name", flat=True), typed=True)), "")


def unknown_name(model: type[Named], name: str, field: str = "") -> Refusal:
    if other := likely_meant(model, name):
        return Refusal(gettext_noop("There is no “%(name)s”. Did you mean %(other)s?"), field, name=name, other=other)
    return Refusal(gettext_noop("There is no “%(name)s”."), field, name=name)


def get_named(model: type[N], name: str, field: str = "") -> N:
    check_name(name, field)
    if found := model.find(name):
        return found
    raise unknown_name(model, name, field)


def merge(old: N, kept: N, actor: Actor) -> None:
    """Give everything of `old` to `kept`, and delete `old`. Its name keeps leading to `kept`."""
    model, subject = type(old), type(old).__name__.lower()
    with write_lock():
        if len(rows := model.objects.in_bulk([old.pk, kept.pk])) < 2:
            raise Refusal(gettext_noop("Choose two different ones to merge."))
        old, kept = rows[old.pk], rows[kept.pk]
        answers: list[Any] = merge_proposed.send(model, old=old, kept=kept)
        if reasons := [reason for _, reason in answers if reason]:
            raise Refusal.of_all(reasons)
        merged.send(model, old=old, kept=kept)
        if model.objects.filter(model.in_use(), pk=old.pk).exists():
            raise RuntimeError(f"An app has rows that refer to a {subject}, and no receiver of `merged` for them.")
        Alias.of(model).filter(target=old.pk).update(target=kept.pk)
        kept.add_alias(old.name)
        _repoint_log(subject, old.pk, kept.pk)
        log(actor, subject, kept.pk, "merged", {"name": old.name}, {"name": kept.name})
        old.delete()


def _repoint_log(subject: str, old: int, kept: int) -> None:
    """So that earlier versions can still be restored. A game's rating settings go with it, and are not repointed."""

    def repoint(state: dict[str, Any]) -> None:
        for holder in parts_of(state):
            if holder.get(subject) == old:
                holder[subject] = kept

    Entry.objects.filter(subject=subject, subject_id=old).update(subject_id=kept)
    rewrite(Entry.objects.exclude(subject="rules"), repoint)


def merge_effects(old: N, kept: N) -> list[Phrase]:
    """What a merge would change, apart from moving the sessions."""
    answers: list[Any] = merge_previewed.send(type(old), old=old, kept=kept)
    return [effect for _, effects in answers for effect in effects]
