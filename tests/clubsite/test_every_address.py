"""What must hold for every address."""

import re

import pytest
from django.conf import settings
from django.core.management import call_command
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import get_resolver, resolve

from core.models import Club
from matches import store
from matches.models import Game
from players.models import Player
from ratings import odds
from tests.conftest import account, client_of
from tests.helpers import play, record
from tests.site_map import ACTION, ANYONE, BEFORE_SETUP, MEMBERS, ORGANIZERS, PAGE, SITE, VIEWERS, furnish

READABLE = [address for address in SITE if address.kind != ACTION]


@pytest.fixture
def gaps(ann, olga):
    for day in range(3):
        play({"Wendeline": 3 + day, "Ann": 2, "Bo": 1}, day=day)
    return furnish(ann)


def test_the_map_has_every_address(gaps):
    named = {name for name in get_resolver().reverse_dict if isinstance(name, str)}
    assert {resolve(address.path.format(**gaps).split("?")[0]).url_name for address in SITE} == named - BEFORE_SETUP


@pytest.mark.parametrize("public", [False, True])
@pytest.mark.parametrize("role", ["visitor", "newcomer", "member", "organizer"])
def test_who_may_do_what(gaps, ann, olga, role, public):
    Club.objects.update_or_create(pk=1, defaults={"public": public})
    person = {"visitor": None, "newcomer": account("new", approved=False), "member": ann, "organizer": olga}[role]
    level = {"member": MEMBERS, "organizer": ORGANIZERS}.get(role, VIEWERS if public else ANYONE)
    wrong = []
    for address in SITE:
        for method in ["post"] if address.kind == ACTION else ["get", "post"]:
            with transaction.atomic():
                response = getattr(client_of(person) if person else Client(), method)(address.path.format(**gaps))
                body = response.getvalue().decode(errors="replace")
                transaction.set_rollback(True)
            refused = response.status_code == 403 or response.get("Location", "").startswith("/accounts/login/")
            broken = method == "get" and not refused and response.status_code not in (200, 302)
            secret = "A private" in body if level < MEMBERS else False
            named = "Wendeline" in body and level < VIEWERS and address.name not in ("wall", "join")
            if refused != (address.who > level) or broken or secret or named:
                wrong.append((method, address.path, response.status_code))
    assert wrong == []


def test_actions_are_never_done_by_a_get(gaps, as_olga):
    actions = [address for address in SITE if address.kind == ACTION and address.name != "set_language"]
    assert {as_olga.get(address.path.format(**gaps)).status_code for address in actions} == {405}


def test_no_page_makes_more_queries_as_the_club_grows(gaps, ann, as_olga):
    def counts():
        with odds.current():
            found = {}
        for address in READABLE:
            as_olga.get(address.path.format(**gaps)).getvalue()
            with CaptureQueriesContext(connection) as queries:
                as_olga.get(address.path.format(**gaps)).getvalue()
            found[address.path] = len(queries)
        return found

    def grow(numbers):
        for n in numbers:
            session = play(
                {"Wendeline": n, "Ann": 1, f"P{n}": 2}, f"G{n % 9}" if n % 2 else "Azul", day=2, actor=account(f"m{n}")
            )
            store.change_session(session.pk, record({"Wendeline": n + 1, f"P{n}": 2}, session.game.name, day=2), None)

    grow(range(50))
    before = counts()
    grow(range(50, 80))
    assert {path: count for path, count in counts().items() if count > before[path]} == {}


def test_names_stay_text_and_pages_load_nothing_from_elsewhere(gaps, as_olga):
    hostile = "\"'><i x=1>"
    for model in (Player, Game):
        for row in model.objects.all():
            row.name += hostile
            row.save()
    Club.objects.update_or_create(pk=1, defaults={"name": hostile})
    for address in SITE:
        if address.kind == PAGE:
            response = as_olga.get(address.path.format(**gaps), follow=True)
            assert "<i x=1>" not in response.text, address
            assert not re.search(r'(src|href)="(https?:)?//| style="| on\w+="', response.text), address
            assert "default-src 'self'" in response["Content-Security-Policy"]
            assert "unsafe" not in response["Content-Security-Policy"]


def test_every_page_of_an_empty_club_opens(as_olga):
    plain = [address.path for address in READABLE if "{" not in address.path]
    assert {as_olga.get(path).status_code for path in plain} == {200}


def test_error_pages(client, db):
    assert "missing from the box" in client.get("/sessions/99999999999999999999/").text
    assert client.get("/players/?q=%00").status_code == 400
    assert "The form has expired" in Client(enforce_csrf_checks=True).post("/accounts/login/").text
    assert not settings.DEBUG


def test_the_migrations_match_the_models(db):
    call_command("makemigrations", check=True, dry_run=True, verbosity=0)
