"""The functions that store and correct sessions. Pages, the API and imports all write through these."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db.models import Exists, Max, OuterRef, Q, QuerySet
from django.utils import timezone

from core.changelog import log
from core.messages import Refusal, gettext_noop
from core.models import Entry
from core.queries import chunks, delete_rows, insert_rows
from core.signals import bulk_changed
from core.writes import write_lock
from matches import terms
from matches.checks import check_record, check_time
from matches.models import Game, Notice, Receipt, Score, Session, column_values, records_of
from matches.records import SEAT_FIELDS, SESSION_FIELDS, Record, build
from players.models import Member, Player

CORRECTION_TIME = timedelta(days=7)
CHANGED_MEANWHILE = gettext_noop("Someone else has changed this session since you opened it.")
_OWN = ("game_id", "played_at", *SESSION_FIELDS)
_session_values, _seat_values = column_values(("game", *_OWN[1:])), column_values(("player", *SEAT_FIELDS))


class Conflict(Refusal):
    """The session is no longer as the writer last saw it."""

    def __init__(self, text: str, session: int) -> None:
        super().__init__(text)
        self.session = session


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=str).encode()).hexdigest()


def version_of(record: Record) -> str:
    return digest(record.to_json())[:16]


def may_correct(member: Member, session: Session, record: Record) -> bool:
    if member.is_organizer:
        return True
    theirs = session.logged_by_id == member.pk or member.player_id in record.players
    return theirs and not session.locked and timezone.now() - session.entered_at < CORRECTION_TIME


def received(member: Member, key: str, content: Any) -> int | None:
    """The id of the session that this member already sent under this key, if any. Hold the write lock."""
    receipt = Receipt.objects.filter(pk=digest([member.pk, key])).first()
    if receipt and receipt.content != digest(content):
        raise Conflict(
            gettext_noop("This was sent before with another result, and that one is saved."), receipt.session
        )
    return receipt.session if receipt else None


def give_receipt(member: Member, key: str, content: Any, session: Session) -> None:
    Receipt(key=digest([member.pk, key]), content=digest(content), session=session.pk).save()


def add_session(record: Record, actor: Member | None) -> Session:
    with write_lock():
        _check(record, actor)
        terms.adopt([record])
        session = _filled(Session(logged_by=actor), record)
        session.save()
        _write_seats([session.pk], [record])
        log(actor, "session", session.pk, "added", after=record.to_json())
    return session


def add_sessions(records: Sequence[Record], actor: Member | None = None) -> list[int]:
    """Store many records that have passed `check_record`, with no entries in the change log. Returns their ids."""
    origin = [actor and actor.pk, timezone.now(), False]
    rows = (origin + values for values in map(_session_values, records))
    with write_lock():
        terms.adopt(records, from_before=True)
        last = Session.objects.aggregate(last=Max("pk", default=0))["last"]
        insert_rows(Session, ("logged_by", "entered_at", "locked", *_OWN), rows)
        added: list[Any] = list(Session.objects.filter(pk__gt=last).order_by("pk").values_list("pk", named=True))
        _write_seats([session.pk for session in added], records)
        bulk_changed.send(Session, rows=added, fields=None)
    return [session.pk for session in added]


def change_session(
    pk: int, record: Record, actor: Member | None, version: str = "", action: str = "changed"
) -> Session:
    """Replace a session's content. With a `version`, only if it is still the one that the writer saw."""
    with write_lock():
        session, before = open_session(pk, actor)
        check_time(record.played_at)
        if record == before:
            return session
        if version and version != version_of(before):
            raise Conflict(CHANGED_MEANWHILE, pk)
        _check(record, actor, before.weight)
        terms.release(pk, before, record)
        terms.adopt([record])
        if record != before:  # Or only a spelling differed.
            _filled(session, record).save()
            session.scores.all().delete()
            _write_seats([pk], [record])
            _announce(session, actor, action, before, record)
    return session


def change_details(changes: Mapping[int, tuple[Record, Record]], actor: Member | None, action: str) -> None:
    """Of any number of sessions. It is in their history, but no result changes, so nobody is told."""
    with write_lock():
        terms.adopt([after for _, after in changes.values()], from_before=True)
        overwrite_all(changes)
        for some in chunks(changes.items(), 1000):
            Entry.objects.bulk_create(
                Entry(
                    actor=actor,
                    subject="session",
                    subject_id=pk,
                    action=action,
                    before=old.to_json(),
                    after=new.to_json(),
                )
                for pk, (old, new) in some
            )


def overwrite_all(changes: Mapping[int, tuple[Record, Record]]) -> None:
    """Write any number of sessions, each given before and after, unchecked and unlogged. Hold the write lock."""
    for some in chunks(changes, 900):
        differing = defaultdict(list)
        for pk in some:
            for name, old, new in zip(_OWN, *map(_session_values, changes[pk])):
                if old != new:
                    differing[name, new].append(pk)
        for (name, value), sessions in differing.items():
            Session.objects.filter(pk__in=sessions).update(**{name: value})
        delete_rows(Score.objects.filter(session__in=some))
        _write_seats(some, [changes[pk][1] for pk in some])
        bulk_changed.send(Session, rows=list(map(Session, some)), fields=None)


def delete_session(pk: int, actor: Member | None) -> None:
    with write_lock():
        session, before = open_session(pk, actor)
        _announce(session, actor, "deleted", before, None)
        terms.release(pk, before, None)
        session.delete()


def lock_session(pk: int, locked: bool, actor: Member) -> None:
    with write_lock():
        session, _ = open_session(pk, actor)
        if session.locked != locked:
            session.locked = locked
            session.save()
            log(actor, "session", pk, "locked" if locked else "unlocked")


def _deleted_session(entry: Entry) -> tuple[Session, Record]:
    """The session that a deletion's entry removed, unsaved, with its old id and so its old place in the order."""
    origin = entry.before["origin"]
    session = Session(entry.subject_id, **origin | {"entered_at": datetime.fromisoformat(origin["entered_at"])})
    record = Record.from_json(entry.before)
    return _filled(session, record), record


def deletions() -> QuerySet[Entry]:
    """The latest entry of each session that is deleted now, newest first."""
    later = Entry.objects.filter(subject="session", subject_id=OuterRef("subject_id"), pk__gt=OuterRef("pk"))
    return Entry.objects.filter(~Exists(later), subject="session", action="deleted").newest_first()


def may_restore(member: Member, deletion: Entry) -> bool:
    return deletion.actor_id == member.pk or may_correct(member, *_deleted_session(deletion))


def as_before(entry: Entry, stored: Record | None) -> Record:
    """A session as it was before this entry's edit. Fields newer than the entry stay."""
    return build(entry.before | {"played_at": datetime.fromisoformat(entry.before["played_at"])}, stored)


def revert(entry: Entry, actor: Member | None) -> None:
    """Put a session back as it was before this entry's edit or deletion."""
    with write_lock():
        entry.refresh_from_db()
        pk = entry.subject_id or 0
        if entry.action != "deleted":
            terms.adopt([record := as_before(entry, records_of([pk]).get(pk))], from_before=True)
            change_session(pk, record, actor, action="reverted")
            return
        if Session.objects.filter(pk=pk).exists():
            raise Refusal(gettext_noop("This session has been restored already."))
        deletion = Entry.objects.about("session", pk).filter(action="deleted")[0]
        if actor and not may_restore(actor, deletion):
            raise PermissionDenied
        session, record = _deleted_session(deletion)
        _check(record, actor, record.weight)
        terms.adopt([record], from_before=True)
        _filled(session, record).save(force_insert=True)
        _write_seats([pk], [record])
        _announce(session, actor, "restored", None, record)


def open_session(pk: int, actor: Member | None) -> tuple[Session, Record]:
    """A session to correct, if it is there and the actor may."""
    session = Session.objects.filter(pk=pk).first()
    if session is None:
        raise Conflict(gettext_noop("This session has been deleted. It can be restored from its page."), pk)
    record = records_of([pk])[pk]
    if actor and not may_correct(actor, session, record):
        raise PermissionDenied
    return session, record


def _check(record: Record, actor: Member | None, old_weight: float = 1) -> None:
    game = Game.objects.filter(pk=record.game).first()
    names = Player.names(record.players)
    if game is None or names.keys() != set(record.players):
        raise Refusal(gettext_noop("The game or one of the players no longer exists."))
    check_record(record, game.rules, names)
    if record.weight != old_weight and actor and not actor.is_organizer:
        raise Refusal(gettext_noop("Only an organizer can weight a session."), "weight")


def _filled(session: Session, record: Record) -> Session:
    for name, value in zip(_OWN, _session_values(record)):
        setattr(session, name, value)
    return session


def _write_seats(sessions: Sequence[int], records: Sequence[Record]) -> None:
    """Call it in the transaction that saves the sessions: their signal stands for their seats too."""
    rows = ((session, *_seat_values(seat)) for session, record in zip(sessions, records) for seat in record.seats)
    insert_rows(Score, ("session", "player", *SEAT_FIELDS), rows)


def _announce(session: Session, actor: Member | None, action: str, before: Record | None, after: Record | None) -> None:
    """Log a correction, and tell the others whose session it is."""
    old, new = (record.to_json() if record else None for record in (before, after))
    if old and not new:
        origin = {"logged_by_id": session.logged_by_id, "entered_at": session.entered_at.isoformat()}
        old["origin"] = origin | {"locked": session.locked}
    entry = log(actor, "session", session.pk, action, old, new)
    players = [player for record in (before, after) if record for player in record.players]
    members = Member.objects.filter(Q(player__in=players) | Q(pk=session.logged_by_id), is_active=True)
    Notice.objects.bulk_create(Notice(member=member, entry=entry) for member in members if member != actor)
