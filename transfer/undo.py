"""Taking an import back, apart from what people have built on it since."""

from typing import Any

from django.db.models import Q, QuerySet

from core.changelog import log
from core.models import Alias, Entry, Named
from core.queries import chunks, delete_rows
from core.writes import write_lock
from matches import store
from matches.models import Game, Score, Session
from players.models import Member, Player
from transfer.models import Import, Mark


def touched(batch: Import, subject: str) -> QuerySet[Entry, Any]:
    """The ids of the sessions, players or games that someone has changed since the import."""
    return Entry.objects.filter(subject=subject, pk__gt=batch.last_entry).values_list("subject_id", flat=True)


def spared_sessions(batch: Import) -> QuerySet[Session]:
    own = batch.marks.exclude(fate=Mark.DUPLICATE).values("session")
    return Session.objects.filter(pk__in=own).filter(pk__in=touched(batch, "session"))


def undo(batch: Import, actor: Member | None) -> None:
    with write_lock():
        batch.refresh_from_db()
        if batch.undone:
            return
        edited = set(touched(batch, "session"))
        own = Entry.objects.filter(subject="session", pk__range=(batch.first_entry + 1, batch.last_entry))
        for entry in own:
            if entry.subject_id not in edited:
                store.revert(entry, actor)
        marks = batch.marks.values_list("session", "fate")
        added = {session for session, fate in marks if fate == Mark.ADDED} - edited
        for chunk in chunks(added, 5000):
            # Deleting the seats first saves loading each one. The sessions' signal stands for them.
            delete_rows(Score.objects.filter(session__in=chunk))
            Session.objects.filter(pk__in=chunk).delete()
            Mark.objects.filter(session__in=chunk).delete()
        batch.marks.filter(Q(fate=Mark.DUPLICATE) | ~Q(session__in=edited)).delete()
        Alias.objects.filter(pk__in=batch.aliases).exclude(target__in=Player.objects.filter(anonymized=True)).delete()
        _remove_unused(Player, batch.players, batch)
        _remove_unused(Game, batch.games, batch)
        batch.undone = True
        batch.save()
        log(actor, "import", batch.pk, "undone", after={"sessions": len(added)})


def _remove_unused(model: type[Named], ids: list[int], batch: Import) -> None:
    """Delete the rows that nobody has edited and nothing refers to: no session, account or setting."""
    in_use = model.in_use() | Q(pk__in=touched(batch, model.__name__.lower()))
    for chunk in chunks(ids, 5000):
        unused = model.objects.filter(pk__in=chunk).exclude(in_use)
        Alias.of(model).filter(target__in=unused.values("pk")).delete()
        unused.delete()
