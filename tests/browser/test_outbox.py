"""Results that wait on a phone: no connection, a wrong clock, two tabs, and logging out."""

import time
from datetime import timedelta

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from clubsite.views import home
from core.roster import save_named
from matches import store
from matches.models import Session
from players.models import Player
from tests.browser.phones import enter, latest_scores, save, seat, tap, wait_for_the_kept_form
from tests.helpers import PASSWORD, record


def queue(page, set_offline):
    page.goto("/sessions/new/")
    enter(page, Ann=10, Bo=8)
    set_offline(True)
    tap(page, "Save")
    expect(page.locator("#outbox [data-state=waiting]")).to_be_visible()


def test_results_wait_offline_with_their_time_and_the_form_opens_offline(phone, set_offline):
    wait_for_the_kept_form(phone, "Dee")
    set_offline(True)
    phone.goto("/")
    for score in (5, 6):
        enter(phone, Ann=score, Bo=1)
        tap(phone, "Save")
        expect(phone.locator("#outbox")).to_contain_text(f"Azul: Ann {score}, Bo 1")
    phone.reload()
    expect(phone.locator("#outbox li")).to_have_count(2)
    reconnected = timezone.now()
    assert Session.objects.count() == 1
    set_offline(False)
    expect(phone.locator("#outbox [data-state=saved]:visible")).to_have_count(2)
    first, second = Session.objects.order_by("played_at")[1:]
    assert reconnected - timedelta(minutes=1) < first.played_at < second.played_at < reconnected
    assert latest_scores() == [6, 1]


def test_a_lost_answer_and_a_double_tap_make_one_session(phone):
    phone.goto("/sessions/new/")
    enter(phone, Ann=5, Bo=1)
    phone.route("**/sessions/new/", lambda route: (route.fetch(), route.abort()), times=1)
    phone.evaluate("document.getElementById('save').click(), document.getElementById('save').click()")
    expect(phone.locator("#outbox [data-state=waiting]")).to_be_visible()
    phone.reload()
    expect(phone.locator("#outbox [data-state=saved]")).to_be_visible()
    assert Session.objects.count() == 2


def test_a_waiting_result_that_someone_else_logged_is_asked_about(phone, set_offline, bo):
    phone.goto("/sessions/new/")
    enter(phone, Ann=5, Bo=1)
    set_offline(True)
    tap(phone, "Save")
    expect(phone.locator("#outbox [data-state=waiting]")).to_be_visible()
    twin = record({"Ann": 5, "Bo": 1})
    twin.played_at = timezone.now()
    store.add_session(twin, bo)
    set_offline(False)
    expect(phone.locator("#outbox [data-state=question]")).to_be_visible()
    phone.get_by_role("link", name="Open", exact=True).tap()
    expect(phone.get_by_role("heading", name="Is this a rematch?")).to_be_visible()
    phone.goto("/")  # Leaving without an answer keeps it waiting.
    phone.get_by_role("link", name="Open", exact=True).tap()
    tap(phone, "Save it as a rematch")
    phone.wait_for_url("**/?saved")
    expect(phone.locator("#outbox")).to_be_hidden()
    assert Session.objects.count() == 3


def test_the_kept_form_knows_a_new_player_and_can_play_again(phone, set_offline):
    wait_for_the_kept_form(phone, "Dee")
    save_named(Player(name="Zed"), None)
    phone.reload()
    wait_for_the_kept_form(phone, "Zed")
    set_offline(True)
    phone.get_by_role("link", name="Play again").tap()
    expect(phone.get_by_text("the form that your phone keeps")).to_be_visible()
    expect(phone.get_by_label("Game", exact=True)).to_have_value("Azul")
    expect(phone.locator("#seats .seat")).to_have_count(4)
    expect(phone.get_by_role("button", name="Zed", exact=True)).to_be_visible()


def test_a_slow_home_page_is_waited_for(phone, monkeypatch):
    wait_for_the_kept_form(phone, "Dee")
    find = home.top_context
    monkeypatch.setattr(home, "top_context", lambda club: time.sleep(5.5) or find(club))
    phone.reload()
    expect(phone.get_by_role("heading", name="Top of the table")).to_be_visible()


def test_a_missing_result_is_pointed_out_with_no_connection_too(phone, set_offline):
    phone.goto("/sessions/new/")
    enter(phone, Ann=10, Bo="")
    set_offline(True)
    tap(phone, "Save")
    expect(phone.locator("#warning")).to_contain_text("will not be rated")
    tap(phone, "Save")
    expect(phone.locator("#outbox")).to_contain_text("within a week")
    set_offline(False)
    expect(phone.locator("#outbox [data-state=saved]")).to_be_visible()
    assert latest_scores() == [10, None]


def test_a_result_whose_answer_was_lost_can_be_corrected(phone):
    phone.goto("/sessions/new/")
    enter(phone, Ann=10, Bo=8)
    phone.route("**/sessions/new/", lambda route: (route.fetch(), route.abort()), times=1)
    tap(phone, "Save")
    phone.get_by_role("link", name="Open", exact=True).tap()
    seat(phone, "Bo").get_by_label("Score").fill("9")
    tap(phone, "Save", "Correct the saved session")
    phone.wait_for_url("**/?saved")
    assert (Session.objects.count(), latest_scores()) == (2, [10, 9])


def test_every_tab_hears_that_a_result_is_saved(phone, set_offline):
    other = phone.context.new_page()
    other.goto("/")
    other.route("**/sessions/new/", lambda route: route.abort())
    queue(phone, set_offline)
    expect(other.locator("#outbox [data-state=waiting]")).to_be_visible()
    set_offline(False)
    expect(other.locator("#outbox [data-state=saved]")).to_be_visible()
    expect(other.get_by_role("button", name="Discard")).to_be_hidden()


@pytest.mark.parametrize("waits", [False, True])
def test_a_phone_that_is_a_year_slow_dates_a_result_rightly(phone, set_offline, waits):
    began = timezone.now()
    phone.clock.set_system_time(began - timedelta(days=365))
    if waits:
        queue(phone, set_offline)
        phone.clock.set_system_time(timezone.now())  # The network puts it right.
        set_offline(False)
        expect(phone.locator("#outbox [data-state=saved]")).to_be_visible()
    else:
        phone.goto("/sessions/new/")
        enter(phone, Ann=10, Bo=8)
        save(phone)
    assert began < Session.objects.latest("pk").played_at < timezone.now()


def test_logging_out_clears_drafts_and_leaves_unsent_results_to_their_member(phone, set_offline, bo):
    def log_in(username):
        phone.goto("/accounts/login/")
        phone.get_by_label("Username").fill(username)
        phone.get_by_label("Password").fill(PASSWORD)
        tap(phone, "Log in")
        phone.get_by_role("heading", name="Top of the table").wait_for()

    def log_out():
        phone.goto("/accounts/")
        tap(phone, "Log out")
        phone.get_by_role("link", name="Log in").wait_for()

    phone.route(
        "**/sessions/new/", lambda route: route.abort() if route.request.method == "POST" else route.continue_()
    )
    phone.goto("/sessions/new/")
    enter(phone, Ann=10, Bo=8)
    tap(phone, "Save")
    expect(phone.locator("#outbox [data-state=waiting]")).to_be_visible()
    enter(phone, Cy=1234)
    warnings = []
    phone.on("dialog", lambda dialog: (warnings.append(dialog.message), dialog.accept()))
    log_out()
    assert "1234" not in phone.evaluate("JSON.stringify([localStorage, sessionStorage])")
    phone.unroute("**/sessions/new/")
    log_in("bo")
    expect(phone.locator("#outbox")).to_be_hidden()
    log_out()
    assert (Session.objects.count(), ["have not been sent" in each for each in warnings]) == (1, [True])
    log_in("ann")
    expect(phone.locator("#outbox [data-state=saved]")).to_be_visible()
