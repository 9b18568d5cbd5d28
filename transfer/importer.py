"""Storing an import, whole or not at all."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from core.changelog import log
from core.messages import Refusal, gettext_noop
from core.models import Club, Entry
from core.queries import chunks, insert_rows
from core.writes import write_lock
from matches import store, terms
from matches.games import change_game
from matches.models import Game, Session
from matches.pads import PAD
from players.models import Member, Player
from transfer.choices import Choices
from transfer.models import Import, Mark
from transfer.plan import Plan
from transfer.precedents import headers_of, remember
from transfer.readers.plays import Play, Reading

CHUNK = 5000


class Step(NamedTuple):
    """What is being done now, and how many percent of the whole lie behind."""

    text: str
    percent: int


class Unfit(Refusal):
    """The files have problems or open questions, which are in `reading`."""

    def __init__(self, reading: Reading) -> None:
        super().__init__(gettext_noop("Nothing was imported."))
        self.reading = reading


def require_fit(reading: Reading) -> Reading:
    if reading.problems or reading.questions:
        raise Unfit(reading)
    return reading


def title_of(files: list[tuple[str, bytes]]) -> str:
    return ", ".join(name for name, _ in files)[:300]


@dataclass
class Job:
    files: list[tuple[str, bytes]]
    choices: Choices
    actor: Member | None = None
    draft: int | None = None
    batch: Import | None = None  # Stays None if there was nothing to store.

    def run(self, dry: bool = False) -> Iterator[Step]:
        """Do the import while telling of it. If the caller stops listening, nothing is stored."""
        club = Club.objects.load()
        yield Step(gettext_noop("Reading the files"), 0)
        reading = require_fit(self.choices.read(self.files, club))
        headers = headers_of(reading)
        reading.sheets.clear()  # They hold every cell.
        yield Step(gettext_noop("Checking the sessions"), 15)
        with write_lock():
            self.plan = plan = Plan(reading, self.choices, club)
            require_fit(reading)
            doubles = [each for each in plan.doubles if each.play.keys[0] not in plan.history.skipped_before]
            if dry or not (plan.changes_something or doubles):
                return
            self.batch = batch = Import.objects.create(
                actor=self.actor, title=title_of(self.files), tally=plan.tally, draft=self.draft, day=plan.history.day
            )
            batch.first_entry = Entry.objects.last_id()
            self._store_names(batch)
            remember(batch, plan, headers)
            for number, plays in enumerate(chunks(plan.added, CHUNK)):
                yield Step(gettext_noop("Storing the sessions"), 25 + 30 * number * CHUNK // len(plan.added))
                sessions = store.add_sessions([play.record for play in plays], self.actor)
                self._mark(batch, list(zip(plays, sessions)), Mark.ADDED)
            self._correct()
            store.change_details(plan.completion.sessions, self.actor, "completed")
            self._mark(batch, list(plan.corrected), Mark.CORRECTED)
            self._mark(batch, [each for each in doubles if each.session], Mark.DUPLICATE)
            batch.series = min(plan.history.series, default=batch.pk)
            batch.last_entry = log(self.actor, "import", batch.pk, "added", after={"sessions": len(plan.added)}).pk
            batch.save()
            yield Step(gettext_noop("Working out the ratings"), 55)

    def _store_names(self, batch: Import) -> None:
        plan = self.plan
        records = [play.record for play in plan.added] + [each.play.record for each in plan.corrected]
        players, player_aliases = plan.players.save()
        games, game_aliases = plan.games.save()
        self._store_facts(games)
        batch.players, batch.games = list(players.values()), list(games.values())
        batch.aliases = player_aliases + game_aliases
        plan.rules |= {pk: plan.rules[old] for old, pk in games.items()}
        for record in records:
            record.renumber(games, players)

    def _store_facts(self, new_ids: dict[int, int]) -> None:
        """As with the rest of a new game, its facts are not in the change log."""
        speller = terms.Speller(self.plan.completion.facts, from_before=True)
        for pk, facts in self.plan.completion.facts.items():
            if "brought_by" in facts:
                facts["brought_by"] = Player.find(facts["brought_by"])
            if "pad" in facts:
                facts["pad"] = PAD.reworded(facts["pad"], partial(speller.spell, pk, "parts"))
            if pk in new_ids:
                Game.objects.filter(pk=new_ids[pk]).update(**facts)
            else:
                change_game(pk, self.actor, **facts)

    def _correct(self) -> None:
        """A deleted session stays deleted."""
        for play, session in self.plan.corrected:
            if Session.objects.filter(pk=session).exists():
                terms.adopt([play.record], from_before=True)
                store.change_session(session, play.record, self.actor)

    def _mark(self, batch: Import, plays: list[tuple[Play, int]], fate: str) -> None:
        history, rows = self.plan.history, []
        for play, session in plays:
            if play.keys[0] in history.skipped_before:
                Mark.objects.filter(key__in=play.keys).delete()
                history.keys -= set(play.keys)
            rows += [(key, batch.pk, session, fate, play.content) for key in play.keys if key not in history.keys]
            history.keys.update(play.keys)
        insert_rows(Mark, ("key", "batch", "session", "fate", "content"), rows)
