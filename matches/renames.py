"""Renaming a game's faction, variant, expansion or category in all its sessions, or merging it into another."""

from core.changelog import log
from core.messages import Refusal, gettext_noop
from core.models import Alias
from core.names import check_name, name_key, tidy
from core.writes import write_lock
from matches import records as r
from matches import terms
from matches.fields import AND
from matches.games import change_game
from matches.models import Term, each_record
from matches.pads import PAD
from matches.store import overwrite_all
from players.models import Member


def namesake(term: Term, name: str) -> str:
    """The other term that has this name, and that a rename would so merge into, if any."""
    others = Term.objects.filter(game=term.game_id, field=term.field).exclude(name=term.name)
    return next((other for other in others.values_list("name", flat=True) if name_key(other) == name_key(name)), "")


def rename(term: Term, name: str, actor: Member | None) -> None:
    check_name(name)
    if AND in name:
        raise Refusal(gettext_noop("“／” stands between two names, and cannot be in one."), "name")
    if term.field == "parts":
        PAD.check(tidy(name), "name")
        if PAD.texts(tidy(name)) != [tidy(name)]:
            raise Refusal(gettext_noop("Leave the sign out. The game's pad says whether a category subtracts."), "name")
    old = term.name
    with write_lock():
        kept = namesake(term, name)
        if (name := kept or tidy(name)) == old:
            return

        def renamed(text: str) -> str:
            return name if name_key(text) == name_key(old) else text

        changes = {}
        for pk, record in each_record(sorted(set(terms.sessions_using(term.game_id, term.field, old)))):
            changes[pk] = record.copy(), record
            r.reword(record, term.field, renamed)
        overwrite_all(changes)
        term.game.terms.filter(field=term.field, name=old).update(name=name)
        terms.remember(term.game_id, term.field, name, Alias.digest_of(name))
        if term.field == "parts":
            change_game(term.game_id, actor, pad=PAD.reworded(term.game.pad, renamed))
        before, after = ({"game": term.game_id, "field": term.field, "name": each} for each in (old, name))
        log(actor, "term", term.pk, "merged" if kept else "changed", before, after)
