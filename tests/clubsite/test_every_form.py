"""Every button of every form, pressed twice, and pressed on a page that has gone stale."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from unittest import mock

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import OperationalError, connections, transaction
from django.test import Client

from clubsite.environment import ASSETS
from core.models import Club
from matches import store
from players.models import Link, Token
from tests.clubsite.forms import form_with, forms_of, press, told
from tests.columns import club_models
from tests.conftest import account, client_of
from tests.helpers import PASSWORD, game, play, player
from tests.site_map import PAGE, SITE, furnish

LOGGED_OUT = ("join", "login", "reset")
CHANGE_NOTHING = {"Русский", "Log out", "Log in", "Preview the change", "Read the file"}
INDEPENDENT = {
    *("/players/new/", "/games/new/", "/seasons/new/", "/accounts/", "/manage/import/", "/join/N/"),
    *("/sessions/new/", "/manage/backups/", "/notices/dismiss/", "/accounts/tokens/N/revoke/"),
}
"""These only add something, or name all that they act on, so there is no state for them to have missed."""


def typed(path, who):
    """What each of two people types."""
    password, seats = f"{PASSWORD} {who}", {"seats-0-score": 70 + who, "seats-1-score": 1}
    known = {
        "/sessions/new/": seats | {"game": "Azul", "seats-0-player": "Ann", "seats-1-player": "Bo"},
        "/sessions/N/edit/": seats | {"accepted": "parts"},
        "/accounts/login/": {"username": "olga", "password": PASSWORD},
        "/accounts/password/": {"old_password": PASSWORD, "new_password1": password, "new_password2": password},
        "/manage/import/": {"uploads": SimpleUploadedFile("a.csv", b"Date,Game,A,B\n2024-03-04,Go,1,2\n")},
        "/manage/members/N/": {"player": ["Bo", "Cy"][who]},
        "/manage/import/draft/N/columns/": {"game": "Go"},
    }
    usual = {"name": f"Name {who}", "label": "Bot", "rating": 900 + who, "sure": "on", "time_zone": "UTC"}
    usual |= {"username": f"new{who}", "claimed_name": "New", "first_day": "2024-01-01", "last_day": "2024-02-01"}
    usual |= dict.fromkeys(["password1", "password2", "new_password1", "new_password2"], password)
    return known.get(shape(path), usual)


def shape(path):
    return re.sub(r"(?<=/)([0-9]+|[\w-]{24})(?=/)", "N", path)


def stored():
    rows = {model: model._base_manager.order_by("pk").values() for model in club_models()}
    return {model: [row | {"last_login": None} for row in each] for model, each in rows.items()}


def send(client, form, button, who=0):
    response = form.send(client, button, **typed(form.buttons[button][0], who))
    text = response.getvalue().decode(errors="replace")
    [lands] = re.findall(r'data-done\s+href="(.*?)"', text) or [response.get("Location")]
    return response, lands


@pytest.fixture
def pages(olga, ann):
    """Ways to open each page that has a form. Each gives a new browser, with its page."""
    Club.objects.create(pk=1)
    for day in range(3):
        play({"Wendeline": 3 + day, "Ann": 2, "Bo": 1}, day=day)
    player("Cy"), player("Dee"), game("Go")
    otto = account("otto", is_superuser=True)
    gaps = furnish(olga)
    noticed = play({"Olga": 1, "Bo": 0}, day=-1)
    store.delete_session(noticed.pk, None)

    def opener(path, member=olga, preview=None):
        def open_page():
            client = client_of(member) if member else Client()
            page = client.get(path.format(**gaps), follow=True)
            if preview:
                page = form_with(page, "Preview the change").send(client, kept=preview)
            return client, page

        return open_page

    return [
        *(opener(each.path, None if each.name in LOGGED_OUT else olga) for each in SITE if each.kind == PAGE),
        opener("/players/{player}/merge/", preview="Dee"),
        opener("/games/{game}/merge/", preview="Go"),
        opener("/seasons/{closed}/"),
        opener(f"/manage/members/{otto.pk}/"),
        opener(f"/sessions/{noticed.pk}/"),
        opener("/manage/import/draft/{draft}/scope/"),
        opener("/manage/import/draft/{draft}/preview/"),
    ]


def each_form(pages):
    """Each kind of form once, with the way to open its page and its number there."""
    met = set()
    for open_page in pages:
        for number, form in enumerate(forms_of(open_page()[1])):
            if (kind := tuple((text, shape(path)) for text, (path, _) in form.buttons.items())) not in met:
                met.add(kind)
                yield open_page, number, form.buttons


def test_a_form_sent_twice_does_its_work_once_and_lands_where_it_did(pages):
    wrong, pressed = [], set()
    for open_page, number, buttons in each_form(pages):
        for button in buttons.keys() - CHANGE_NOTHING - {"Download a backup"}:
            with transaction.atomic():
                client, page = open_page()
                form, before = forms_of(page)[number], stored()
                (first, lands), once = send(client, form, button), stored()
                _, lands_again = send(client, form, button)
                if once == before and button != "Continue":
                    wrong.append((button, buttons[button], "did nothing"))
                elif stored() != once or lands_again != (buttons[button][0] if first.status_code == 201 else lands):
                    wrong.append((button, buttons[button], lands, lands_again))
                pressed.add(button)
                transaction.set_rollback(True)
    assert wrong == []
    assert pressed >= {"Merge", "Anonymize", "Decline", "Restore the session", "Import these sessions", "Ask to join"}


def test_a_stale_form_is_refused(pages):
    """Two tabs have the form open. Each of its buttons is pressed in one, and then each in the other."""
    wrong, refused = [], 0
    for open_page, number, buttons in each_form(pages):
        acting = [text for text, (path, _) in buttons.items() if shape(path) not in INDEPENDENT]
        acting = [text for text in acting if text not in CHANGE_NOTHING]
        for first, second in ((one, other) for one in acting for other in acting):
            with transaction.atomic():
                (client, page), (late_client, late_page) = open_page(), open_page()
                before = stored()
                send(client, forms_of(page)[number], first)
                if (after := stored()) != before:
                    response, lands = send(late_client, forms_of(late_page)[number], second, who=1)
                    text = late_client.get(lands, follow=True).text if lands else response.text
                    if stored() != after or not re.search(TOLD, text):
                        wrong.append((first, second, buttons[second]))
                    refused += 1
                transaction.set_rollback(True)
    assert not wrong, "\n".join(map(str, wrong))
    assert refused > 50


TOLD = "Nothing was done|Someone else has changed|page was out of date|link no longer works|<h1>Log in|<h1>\\s+Imported"


def test_every_form_in_a_template_is_guarded():
    """But for those that change nothing of the club's, and the logging form, which has a token and a version."""
    unguarded = {
        path.name for path in (ASSETS / "templates").rglob("*.html") if "csrf_token" in path.read_text("utf-8")
    }
    assert unguarded == {
        "guard.html",
        "base.html",
        "account.html",
        "waiting.html",
        "backups.html",
        "form.html",
        "play_file.html",
    }


@pytest.mark.parametrize("answered", [False, True])
def test_a_second_tap_that_logs_in_lands_logged_in(db, answered):
    """The browser drops the first answer, or has taken its cookies, which outdate the form's CSRF token."""
    client = Client(enforce_csrf_checks=True)
    form = form_with(client.get(Link.issue(Link.SETUP).get_absolute_url()), "Open the club")
    cookies = {name: cookie.value for name, cookie in client.cookies.items()}
    send(client, form, "Open the club")
    if not answered:
        client.cookies.clear()
        client.cookies.load(cookies)
    assert send(client, form, "Open the club")[1] == "/"
    assert "The table is set" in client.get("/").text
    assert send(Client(enforce_csrf_checks=True), form, "Open the club")[0].status_code == 403


def test_a_form_sent_again_much_later_says_so(as_olga, monkeypatch):
    form = form_with(as_olga.get("/manage/club/"), "Save")
    assert told(form.send(as_olga, follow=True, name="Meeples")) == "Saved."
    Club.objects.update(name="Pawns")
    monkeypatch.setattr("clubsite.resends.DOUBLE_TAP", 0)
    assert told(form.send(as_olga, follow=True, name="Meeples")).startswith("This form had been sent before")
    assert Club.objects.get().name == "Pawns"


@pytest.mark.django_db(transaction=True)
def test_taps_that_arrive_together_do_the_work_once(as_olga):
    form = form_with(as_olga.get("/accounts/"), "Create a token")

    def tap(_):
        client = Client()
        client.cookies.update(as_olga.cookies)
        with closing(connections["default"]):
            return form.send(client, label="Bot").status_code

    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(tap, range(4))) == [201, 302, 302, 302]
    assert Token.objects.count() == 1


def test_what_cannot_be_undone_and_has_no_page_of_its_own_is_behind_a_question(pages):
    folded = {text for open_page in pages for form in forms_of(open_page()[1]) for text in form.folded}
    assert folded == {
        "Delete",
        "Discard",
        "End their organizing",
        "Remove",
        "Remove what it added",
        "Replace",
        "Revoke",
    }


def test_a_form_sent_again_after_another_change_does_not_claim_to_have_saved(as_olga):
    form = form_with(as_olga.get("/manage/club/"), "Save")
    form.send(as_olga, follow=True, name="Meeples")
    press(as_olga, "/manage/club/", "Save", name="Pawns")
    assert told(form.send(as_olga, follow=True, name="Meeples")).startswith("This form had been sent before")


def test_work_that_is_done_is_answered_even_if_the_answer_cannot_be_kept(as_olga):
    form = form_with(as_olga.get("/accounts/"), "Create a token")
    with mock.patch("clubsite.resends.Stored.objects.save", side_effect=OperationalError):
        assert form.send(as_olga, label="Bot").status_code == 201
    with mock.patch("clubsite.resends.Stored.objects.filter", side_effect=OperationalError):
        assert form.send(as_olga, label="Bot").status_code == 503


@pytest.mark.django_db(transaction=True)
def test_a_second_tap_on_restore_lands_on_the_login(client):
    form = form_with(client.get(f"{Link.issue(Link.SETUP).get_absolute_url()}restore/"), "Restore")
    for _ in range(2):
        with (ASSETS / "tests/data/format-1/backup.zip").open("rb") as file:
            assert form.send(client, backup=file).url == "/accounts/login/"
