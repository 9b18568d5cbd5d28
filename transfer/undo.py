"""Taking an import back, apart from what people have built on it since."""

from itertools import groupby, takewhile
from operator import attrgetter
from typing import Any

from django.db.models import Min, Q, QuerySet

from core.changelog import log, values_of
from core.models import Alias, Entry, Named
from core.queries import chunks, delete_rows
from core.writes import write_lock
from matches import store, terms
from matches.games import change_game
from matches.models import Game, Score, Session, records_of
from players.models import Member, Player
from transfer.models import Import, Mark, Precedent, entries_about


def edited_since(batch: Import) -> QuerySet[Entry, Any]:
    """The ids of the sessions that someone has changed since the import. Other imports are nobody."""
    return entries_about("session").filter(batch=None, pk__gt=batch.last_entry).values_list("subject_id", flat=True)


def spared_sessions(batch: Import) -> QuerySet[Session]:
    own = batch.marks.exclude(fate=Mark.DUPLICATE).values("session")
    return Session.objects.filter(pk__in=own).filter(pk__in=edited_since(batch))


def undo(batch: Import, actor: Member | None) -> None:
    with write_lock():
        batch.refresh_from_db()
        if batch.undone:
            return
        edited = set(edited_since(batch))
        batch.undone, batch.first_revert = True, Entry.objects.last_id()
        batch.save()
        _revert_corrections(batch, edited, actor)
        _revert_facts(batch, actor)
        marks = batch.marks.values_list("session", "fate")
        added = {session for session, fate in marks if fate == Mark.ADDED} - edited
        games: set[int] = set()
        for chunk in chunks(added, 5000):
            games.update(Session.objects.filter(pk__in=chunk).values_list("game", flat=True).distinct())
            # Deleting the seats first saves loading each one. The sessions' signal stands for them.
            delete_rows(Score.objects.filter(session__in=chunk))
            Session.objects.filter(pk__in=chunk).delete()
            Mark.objects.filter(session__in=chunk).delete()
            Entry.objects.filter(subject="session", subject_id__in=chunk).delete()  # Later imports' corrections.
        terms.prune(games)
        batch.marks.filter(Q(fate=Mark.DUPLICATE) | ~Q(session__in=edited)).delete()
        Precedent.objects.filter(batch=batch).delete()
        anonymous = Player.objects.filter(anonymized=True)
        Alias.objects.filter(pk__in=batch.aliases).exclude(model="player", target__in=anonymous).delete()
        batch.last_revert = log(actor, "import", batch.pk, "undone", after={"sessions": len(added)}).pk
        batch.save()
        _remove_unused(Game)  # First, since one may name the player who brings it.
        _remove_unused(Player)


def _revert_corrections(batch: Import, edited: set[int], actor: Member | None) -> None:
    """Take each session back past every correction that is undone now, as far as an edit or an import that stands."""
    undone = set(Import.objects.filter(undone=True).values_list("pk", flat=True))
    own = Entry.objects.filter(subject="session", pk__range=(batch.first_entry + 1, batch.last_entry))
    sessions, completed = sorted({pk for pk in own.values_list("subject_id", flat=True) if pk} - edited), {}
    for some in chunks(sessions, 900):
        history = entries_about("session").filter(subject_id__in=some).order_by("subject_id", "-pk")
        stored = records_of(some)
        for session, entries in groupby(list(history), attrgetter("subject_id")):
            void = list(takewhile(lambda entry: entry.batch in undone, entries))
            if any(entry.batch == batch.pk for entry in void):
                first = next(entry for entry in reversed(void) if entry.action != "reverted")
                if any(entry.action == "changed" for entry in void):
                    store.revert(first, actor)
                elif session in stored:
                    completed[session] = stored[session], store.as_before(first, stored[session])
    store.change_details(completed, actor, "reverted")
    terms.prune({before.game for before, _ in completed.values()})


def _revert_facts(batch: Import, actor: Member | None) -> None:
    """Take back what it gave to games that the club had, except what has been changed since."""
    own = Entry.objects.filter(subject="game", pk__range=(batch.first_entry + 1, batch.last_entry))
    for entry in own:
        for game in Game.objects.filter(pk=entry.subject_id or 0):
            still = (
                name for name, value in values_of(game).items() if value == entry.after[name] != entry.before[name]
            )
            change_game(game.pk, actor, **{name: entry.before[name] for name in still})


def _remove_unused(model: type[Named]) -> None:
    """Delete what undone imports added, unless it was edited, or a session, account, setting or history names it."""
    subject, undone = model.__name__.lower(), Import.objects.filter(undone=True)
    ids = {pk for added in undone.values_list(f"{subject}s", flat=True) for pk in added}
    free = model.objects.exclude(model.in_use()).values_list("pk", flat=True)
    unused = {pk for chunk in chunks(ids, 5000) for pk in free.filter(pk__in=chunk)}
    since = undone.aggregate(first=Min("first_entry"))["first"]
    by_imports = entries_about("game").filter(batch__isnull=False).values("pk")
    for entry in Entry.objects.filter(pk__gt=since).exclude(pk__in=by_imports).iterator() if unused else ():
        unused -= {
            entry.subject_id if entry.subject == subject else None,
            *(part.get(subject) for part in entry.parts()),
        }
    for chunk in chunks(unused, 5000):
        Alias.of(model).filter(target__in=chunk).delete()
        model.objects.filter(pk__in=chunk).delete()
