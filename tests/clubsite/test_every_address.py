"""What must hold for every address."""

import pytest
from django.conf import settings
from django.core.management import call_command
from django.db import transaction
from django.test import Client
from django.urls import get_resolver, resolve

from clubsite.environment import ASSETS
from core.models import Club
from tests.conftest import account, client_of
from tests.helpers import play
from tests.site_map import ACTION, ANYONE, BEFORE_SETUP, MEMBERS, ORGANIZERS, SITE, VIEWERS, furnish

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
            named = "Wendeline" in body and level < VIEWERS and address.name != "wall"
            if refused != (address.who > level) or broken or secret or named:
                wrong.append((method, address.path, response.status_code))
    assert wrong == []


def test_actions_are_never_done_by_a_get(gaps, as_olga):
    actions = [address for address in SITE if address.kind == ACTION and address.name != "set_language"]
    assert {as_olga.get(address.path.format(**gaps)).status_code for address in actions} == {405}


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


def test_each_family_of_pages_has_one_name():
    views = {path.stem for path in (ASSETS / "clubsite/views").glob("*.py")}
    assert {path.name for path in (ASSETS / "templates").iterdir() if path.is_dir()} - views == {"components"}
    for folder, shared in (("forms", {"fields"}), ("api", {"base", "routes"})):
        assert {path.stem for path in (ASSETS / "clubsite" / folder).glob("*.py")} - views == shared
