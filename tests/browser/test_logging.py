"""Game night on a phone, in Chromium."""

from django.contrib.sessions.models import Session as Login
from playwright.sync_api import expect

from matches.models import Game, Session
from players.models import Player
from tests.browser.phones import enter, latest_scores, save, seat, tap
from tests.helpers import PASSWORD, game, play


def test_four_players_take_seven_taps(phone):
    phone.get_by_role("link", name="Log a session").tap()
    enter(phone, Ann="12+7-3", Bo="4,5", Cy=-2, Dee=30)
    previewed = seat(phone, "Dee").locator(".stake .up").first.inner_text()
    save(phone)
    assert phone.evaluate("+sessionStorage.taps") == 7
    assert latest_scores() == [16, 4.5, -2, 30]
    expect(phone.locator("tr", has_text="Dee").nth(1)).to_contain_text(previewed)
    tap(phone, "Undo")
    expect(phone.get_by_role("heading", level=1)).to_have_text("This session is deleted")


def test_a_rematch_takes_two_taps(phone):
    phone.get_by_role("link", name="Play again").tap()
    expect(seat(phone, "Ann").get_by_label("Score")).to_be_focused()
    phone.keyboard.type("9\n8\n7\n6")
    save(phone)
    assert (phone.evaluate("+sessionStorage.taps"), latest_scores()) == (2, [9, 8, 7, 6])


def test_the_minus_and_plus_keys(phone):
    phone.goto("/sessions/new/")
    enter(phone, Ann=5, Bo="")
    for key, digits in (("Minus", "7"), ("Plus", "3")):
        seat(phone, "Bo").get_by_label(key).tap()
        phone.keyboard.type(digits)
    save(phone)
    assert latest_scores() == [5, -4]


def test_search_among_a_thousand_and_new_names(phone):
    for name in [*(f"Player {n}" for n in range(1000)), "Gábor", "Семён"]:
        Player.objects.create(name=name)
    phone.goto("/sessions/new/")
    phone.get_by_label("Game", exact=True).fill("Heat")
    tap(phone, "Add “Heat” as a new game")
    phone.locator("#new-game").get_by_label("Scoring").select_option("places")
    for typed, chip in (
        ("СЕМЕН", "Семён"),
        ("Gabor", "Add “Gabor” as a new player"),
        ("Zed", "Add “Zed” as a new player"),
    ):
        phone.get_by_label("Search or add a player").fill(typed)
        tap(phone, chip)
    tap(phone, "Use “Gábor”")
    for place, name in enumerate(("Zed", "Gábor", "Семён"), 1):
        seat(phone, name).get_by_label("Place").fill(str(place))
    save(phone)
    assert (Game.find("Heat").scoring, Player.find("Gabor")) == ("places", None)
    expect(phone.locator("tbody th").first).to_have_text("Zed")


def test_teams_guests_and_a_cooperative_result(phone):
    game("Pandemic", kind="cooperative", scoring="outcome")
    phone.goto("/sessions/new/")
    enter(phone, Ann=9, Bo="", Cy=3)
    for name in ("Ann", "Bo"):
        seat(phone, name).get_by_label("More").tap()
        seat(phone, name).get_by_label("Team").fill("Red")
    phone.get_by_text("More: time").tap()
    tap(phone, "Add an unnamed guest")
    save(phone)
    assert [(each.role, each.team) for each in Session.objects.latest("pk").record().seats] == [
        ("player", "Red"), ("player", "Red"), ("player", ""), ("guest", ""),
    ]  # fmt: skip
    phone.goto("/sessions/new/")
    tap(phone, "Pandemic", "Ann", "Bo")
    seat(phone, "Ann").get_by_label("Result").select_option("win")
    save(phone)
    assert [each.outcome for each in Session.objects.latest("pk").record().seats] == ["win", "win"]


def test_a_draft_survives_a_reload_an_error_and_an_expired_login(phone):
    phone.goto("/sessions/new/")
    enter(phone, Ann="lots", Bo=2)
    phone.reload()
    expect(seat(phone, "Ann").get_by_label("Score")).to_have_value("lots")
    tap(phone, "Save")
    expect(phone.locator(".seat .errorlist")).to_contain_text("is not a score")
    seat(phone, "Ann").get_by_label("Score").fill("7")
    phone.reload()
    Login.objects.all().delete()
    tap(phone, "Save")
    phone.get_by_role("link", name="Log in again").tap()
    phone.get_by_label("Username").fill("ann")
    phone.get_by_label("Password").fill(PASSWORD)
    tap(phone, "Log in")
    expect(phone.locator("#outbox [data-state=saved]")).to_be_visible()
    assert (Session.objects.count(), latest_scores()) == (2, [7, 2])
    phone.goto("/sessions/new/")
    expect(phone.locator("#seats .seat")).to_have_count(0)


def test_an_untouched_edit_changes_nothing_and_a_real_one_can_be_undone(phone, ann):
    session = play({"Ann": 1 / 3, "Bo": {"walked_out": True}}, actor=ann, notes="Two\nlines")
    before = session.record()
    phone.goto(f"/sessions/{session.pk}/edit/")
    tap(phone, "Save")
    phone.wait_for_url(f"**/sessions/{session.pk}/")
    phone.get_by_role("link", name="Edit").tap()
    seat(phone, "Ann").get_by_label("Score").fill("2")
    save(phone)
    tap(phone, "Undo")
    expect(phone.get_by_text("back as it was")).to_be_visible()
    assert session.record() == before


def test_logging_by_keyboard_alone(phone):
    phone.goto("/sessions/new/")
    phone.get_by_label("Game", exact=True).focus()
    phone.keyboard.type("az\nbo\ncy\n")
    for _ in range(30):
        if not phone.evaluate("document.activeElement.matches('.by-score')"):
            phone.keyboard.press("Tab")
    phone.keyboard.type("4\n2\n\n")
    phone.wait_for_url("**/?saved")
    assert latest_scores() == [4, 2]


def test_logging_without_javascript(browse, ann, bo):
    game()
    page = browse(ann, java_script_enabled=False)
    page.goto("/sessions/new/")
    for name, value in {
        "game": "azul",
        "seats-0-player": "ann",
        "seats-0-score": "2",
        "seats-1-player": "Bo",
        "seats-1-score": "1",
    }.items():
        page.locator(f"[name={name}]").fill(value)
    page.get_by_role("button", name="Save").click()
    page.wait_for_url("**/?saved")
    assert latest_scores() == [2, 1]


def test_slips_of_the_thumb(phone):
    phone.goto("/sessions/new/")
    tap(phone, "Save")
    expect(phone.get_by_text("Choose a game and its players")).to_be_visible()
    enter(phone, Ann=77, Bo="")
    tap(phone, "Ann", "Ann", "Save")
    expect(phone.locator("#warning", has_text="This will not be rated")).to_be_visible()
    assert Session.objects.count() == 1
    save(phone)
    assert set(latest_scores()) == {None, 77}


def test_each_tab_keeps_its_own_draft_and_a_closed_tab_leaves_one(phone):
    phone.goto("/sessions/new/")
    enter(phone, Ann=12, Bo=25)
    other = phone.context.new_page()
    other.goto("/sessions/new/")
    expect(seat(other, "Ann").get_by_label("Score")).to_have_value("12")
    other.get_by_role("link", name="Start over").tap()
    enter(other, Cy=1, Dee=2)
    save(other)
    phone.reload()
    save(phone)
    assert latest_scores() == [12, 25]


def test_two_editors_keep_both_their_changes(phone, browse, olga):
    session, laptop = Session.objects.get(), browse(olga, 1280)
    for page in phone, laptop:
        page.goto(f"/sessions/{session.pk}/edit/")
    seat(laptop, "Bo").get_by_label("Score").fill("12")
    laptop.get_by_role("button", name="Save", exact=True).click()
    laptop.wait_for_url("**/?saved")
    seat(phone, "Cy").get_by_label("Score").fill("30")
    for _ in range(2):  # A reload takes the other's change out of view, so saving shows it again.
        phone.reload()
        tap(phone, "Save")
        expect(phone.get_by_role("alert").filter(has_text="Not saved yet")).to_contain_text("Bo 12")
    save(phone)
    assert latest_scores() == [1, 12, 30, 4]


def test_a_double_tap_does_not_press_what_moves_under_it(phone):
    phone.goto("/sessions/new/")
    tap(phone, "Azul", "Ann")
    phone.get_by_label("Search or add a player").fill("Zed")
    box = phone.get_by_role("button", name="Add “Zed” as a new player").bounding_box()
    for _ in range(2):
        phone.touchscreen.tap(box["x"] + 10, box["y"] + 10)
    assert [each.get_attribute("aria-label") for each in phone.locator("#seats .seat").all()] == ["Ann", "Zed"]


def test_an_edit_that_unrates_is_warned_of_and_a_double_tap_does_not_accept_that(phone):
    session = Session.objects.get()
    phone.goto(f"/sessions/{session.pk}/edit/")
    seat(phone, "Bo").get_by_label("Score").fill("")
    expect(seat(phone, "Bo")).to_contain_text("Not rated without a score here.")
    phone.locator("#save").dblclick(delay=100)
    expect(phone.locator("#warning")).to_contain_text("This will not be rated.")
    assert latest_scores() == [1, 2, 3, 4]
    save(phone)
    assert latest_scores() == [1, None, 3, 4]


def test_a_rematch_of_an_archived_game_has_its_scoring(phone):
    game("Uno", scoring="places", archived=True)
    play({"Ann": {"place": 1}, "Bo": {"place": 2}}, "Uno", day=1)
    phone.goto("/")
    phone.get_by_role("link", name="Play again").tap()
    expect(seat(phone, "Ann").get_by_label("Place")).to_be_focused()


def test_two_team_mates_can_both_be_marked_as_winners(phone):
    game("Codenames", scoring="outcome")
    phone.goto("/sessions/new/")
    tap(phone, "Codenames", "Ann", "Bo")
    for name in ("Ann", "Bo"):
        seat(phone, name).get_by_label("Result").select_option("win")
    expect(seat(phone, "Ann").get_by_label("Result")).to_have_value("win")


def test_a_warning_that_is_walked_away_from_leaves_a_draft_that_counts_once_in_two_tabs(phone):
    phone.goto("/sessions/new/")
    enter(phone, Ann=44, Bo="")
    tap(phone, "Save")
    expect(phone.locator("#warning")).to_be_visible()
    other = phone.context.new_page()
    other.goto("/sessions/new/")
    expect(other.locator("#outbox")).to_be_hidden()
    for page in other, phone:
        seat(page, "Bo").get_by_label("Score").fill("7")
        save(page)
    assert (Session.objects.count(), latest_scores()) == (2, [44, 7])


def test_an_edit_that_did_not_get_through_says_so(phone):
    phone.goto(f"/sessions/{Session.objects.get().pk}/edit/")
    phone.route("**/edit/", lambda route: route.abort())
    seat(phone, "Bo").get_by_label("Score").fill("7")
    with phone.expect_response("**/preview/"):
        tap(phone, "Save")
    expect(phone.get_by_text("Not saved: the site did not answer")).to_be_visible()
