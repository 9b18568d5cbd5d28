"""No page makes a query for each row, or takes what people wrote for markup. Planted faults show that this is seen."""

import re
from dataclasses import replace

import pytest
from django.db import connection
from django.db.models import Value
from django.db.models.functions import Concat
from django.template import engines
from django.template.loaders.filesystem import Loader
from django.test.utils import CaptureQueriesContext

from clubsite.environment import ASSETS
from core.changelog import save_logged
from core.models import Club
from matches import store
from matches.models import Game, Score, Session
from matches.records import Seat
from players.models import Player, Token
from ratings import odds, seasons
from ratings.models import Rules, Season, StartingRating
from tests.clubsite.forms import opened
from tests.columns import free_text
from tests.conftest import account, client_of
from tests.helpers import MONDAY, game, play, player
from tests.site_map import ACTION, PAGE, SITE, furnish
from transfer.models import Draft, Import

HOSTILE = "\"'><i x=1>"
LINKS_OUT = re.compile(r'<a [^>]*href="https://(app\.bgstatsapp|boardgamegeek)\.com/')


@pytest.fixture
def plant(monkeypatch):
    """Changes a template's text for one test."""
    [partials], faults, read = engines["django"].engine.template_loaders, [], Loader.get_contents

    def altered(loader, origin):
        text = read(loader, origin)
        for template, old, new in faults:
            text = text.replace(old, new) if origin.template_name == template else text
        return text

    def plant(template, old, new):
        assert old in (ASSETS / "templates" / template).read_text(encoding="utf-8")
        faults.append((template, old, new))
        partials.reset()

    monkeypatch.setattr(Loader, "get_contents", altered)
    yield plant
    partials.reset()


def add_one_of_everything(n, olga):
    """A further row for every list on every page, among them those of Olga, Bo and Azul."""
    rival, title = account(f"m{n}").player, f"G{n}"
    account(f"w{n}", approved=False, claimed_name=f"W{n}")
    for each in (title, "Azul"):
        own = {"score": 1, "played_as": f"Clan {n}", "first": True, "parts": ((f"Part {n}", 1),)}
        session = play({"Olga": own, "Bo": own | {"first": False}, rival.name: 2}, each, actor=olga)
        Game.objects.filter(name=each).update(brought_by=rival)
        store.change_session(session.pk, replace(session.record(), notes="Edited"), rival.member)
    save_logged(Rules(game=game(title), system="classic"), olga)
    save_logged(StartingRating(player=olga.player, game=game(title), system="elo", rating=900), olga)
    season = Season.objects.create(name=f"S{n}", first_day=MONDAY.date(), last_day=MONDAY.date())
    seasons.close(Club.objects.load(), season, olga)
    Token.issue(olga, "Bot")
    Import.objects.create(title="plays.csv", tally={"added": 1})
    Draft.objects.create(title="plays.csv")


@pytest.fixture
def gaps(olga):
    Club.objects.create(pk=1, min_sessions=1)
    add_one_of_everything(0, olga)
    return furnish(olga)


def growing_pages(gaps, olga):
    """The addresses that make more queries once their lists, which begin with a row or two, are longer."""
    client = client_of(olga)

    def counts():
        with odds.current():
            found = {}
        for path in (address.path for address in SITE if address.kind != ACTION):
            client.get(path.format(**gaps)).getvalue()
            with CaptureQueriesContext(connection) as queries:
                client.get(path.format(**gaps)).getvalue()
            found[path] = len(queries)
        return found

    def seat(name):
        record = Session.objects.get(pk=gaps["session"]).record()
        store.change_session(
            gaps["session"], replace(record, seats=[*record.seats, Seat(player(name).pk, score=0)]), olga
        )

    seat("Newcomer")
    play({"Olga": 1, "Bo": 0}, day=1)
    before = counts()
    for n in range(1, 5):
        add_one_of_everything(n, olga)
        seat(f"M{n}")
    return {path for path, count in counts().items() if count > before[path]}


def test_no_page_makes_more_queries_as_its_lists_grow(gaps, olga):
    assert growing_pages(gaps, olga) == set()


def test_a_query_for_each_row_is_seen(gaps, olga, plant):
    rows = {
        "/sessions/": ("sessions/cards.html", "{{ card.game }}"),
        "/sessions/{session}/why/": ("sessions/stakes.html", "{{ name }}"),
        "/leaderboard/": ("leaderboards/board.html", "{{ line.name }}"),
        "/players/": ("players/list.html", "{{ player.name }}"),
        "/games/": ("games/list.html", "{{ game.name }}"),
        "/seasons/": ("seasons/list.html", "{{ season.name }}"),
        "/manage/changes/": ("history/entries.html", "{{ change.action }}"),
        "/manage/members/": ("members/list.html", "{{ member.username }}"),
        "/manage/import/": ("imports/imports.html", "{{ batch.title }}"),
    }
    for template, text in rows.values():
        plant(template, text, "{{ request.user.tokens.count }}")
    assert growing_pages(gaps, olga) >= rows.keys()


def unescaped_pages(gaps, olga):
    """The addresses that let markup through, once every text that people can write has some."""
    client, session = client_of(olga), Session.objects.get(pk=gaps["session"])
    Score.objects.update(team=Concat("player", Value(""), output_field=Score._meta.get_field("team")))
    for field in free_text():
        field.model._base_manager.update(**{field.name: Concat(field.name, Value(HOSTILE), output_field=field)})
    for row in *Player.objects.all(), *Game.objects.all():
        row.save()
    mine = opened(client, session) | {"notes": f"Mine{HOSTILE}", "seats-0-team": f"Mine{HOSTILE}"}
    theirs = session.record()
    theirs.notes = theirs.seats[0].team = f"Theirs{HOSTILE}"
    theirs.expansions, theirs.seats[0].parts = (HOSTILE,), ((HOSTILE, theirs.seats[0].score),)
    store.change_session(session.pk, theirs, olga)
    responses = {each.path: client.get(each.path.format(**gaps), follow=True) for each in SITE if each.kind == PAGE}
    responses["conflict"] = client.post(f"/sessions/{session.pk}/edit/", mine)
    responses["refusal"] = client.post("/sessions/new/", mine | {"game": HOSTILE, "seats-0-score": HOSTILE})
    for name, response in responses.items():
        assert not re.search(r'(src|href)="(https?:)?//| style="| on\w+="', LINKS_OUT.sub("", response.text)), name
        assert "default-src 'self'" in response["Content-Security-Policy"]
        assert "unsafe" not in response["Content-Security-Policy"]
    return {name for name, response in responses.items() if "<i x=1>" in response.text}


def test_what_people_wrote_stays_text_and_pages_load_nothing_from_elsewhere(gaps, olga):
    assert unescaped_pages(gaps, olga) == set()


@pytest.mark.parametrize(
    ("template", "text", "address"),
    [
        ("sessions/session.html", "card.record.notes|linebreaksbr", "/sessions/{session}/"),
        ("sessions/session.html", "card.record.location", "/sessions/{session}/"),
        ("sessions/session.html", "remark", "/sessions/{session}/"),
        ("session_form/seat.html", "input.value", "/sessions/{session}/edit/"),
        ("session_form/clash.html", 'theirs|default:_("(none)")|linebreaksbr', "conflict"),
        ("history/differences.html", "before", "/manage/changes/"),
        ("seasons/list.html", "season.name", "/seasons/"),
    ],
)
def test_text_that_is_not_escaped_is_seen(gaps, olga, plant, template, text, address):
    plant(template, "{{ " + text + " }}", "{{ " + text.partition("|")[0] + "|safe }}")
    assert address in unescaped_pages(gaps, olga)
