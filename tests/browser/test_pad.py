"""The score pad and the details, as a member uses them at the table."""

import pytest
from playwright.sync_api import expect

from core.messages import Refusal
from matches.fields import parse_score
from matches.models import Game, Session
from tests.browser.phones import enter, save, seat, tap, wait_for_the_kept_form
from tests.helpers import game, play, player
from tests.transfer.files import CASES

CATEGORIES = ["Birds", "Bonus", "Goals", "Eggs", "Food", "Tucked", "Penalty"]
FOUR = ["Ann", "Bo", "Cy", "Dee"]


def cell(page, row, name):
    return page.get_by_label(f"{row}, {name}")


def open_pad(page, *names):
    tap(page, "Azul", *names)
    page.locator("#pad > summary").tap()


def totals(page):
    return page.locator("#pad-totals b")


def latest_parts():
    return [dict(each.parts) for each in Session.objects.latest("pk").record().seats]


def test_four_players_and_seven_categories_are_scored_offline_and_stored_once(phone, set_offline):
    Game.objects.update(pad="\n".join(CATEGORIES).replace("Penalty", "-Penalty"))
    phone.evaluate("caches.delete('offline')")
    phone.reload()
    wait_for_the_kept_form(phone, "Penalty")
    set_offline(True)
    phone.goto("/sessions/new/")
    open_pad(phone, *FOUR)
    cell(phone, "Birds", "Ann").tap()
    for row in range(7):
        for column in range(4):
            phone.keyboard.type(f"{row}+{column}")
            phone.keyboard.press("Enter")
        if row == 3:
            phone.reload()
            cell(phone, "Food", "Ann").tap()
    expect(totals(phone)).to_have_text(["9", "14", "19", "24"])
    expect(phone.locator("#pad-totals .leading")).to_contain_text("Dee")
    tap(phone, "Save")
    expect(phone.locator("#outbox")).to_contain_text("Azul: Ann 9, Bo 14, Cy 19, Dee 24")
    assert Session.objects.count() == 1
    set_offline(False)
    expect(phone.locator("#outbox [data-state=saved]")).to_be_visible()
    phone.reload()
    assert Session.objects.count() == 2
    assert [list(parts.items()) for parts in latest_parts()] == [
        [(label, (row + column) * (-1 if row == 6 else 1)) for row, label in enumerate(CATEGORIES)]
        for column in range(4)
    ]


def test_a_member_makes_a_pad_and_it_is_offered_from_then_on(phone):
    phone.goto("/sessions/new/")
    tap(phone, "Azul", "Ann", "Bo")
    expect(phone.locator("#pad, #setup, #seats .seat-details").locator("visible=true")).to_have_count(0)
    phone.locator("#more summary").tap()
    tap(phone, "Make a score pad")
    phone.keyboard.type("Birds\nRo")
    cell(phone, "Birds", "Ann").fill("31")
    cell(phone, "Ro", "Ann").fill("3")
    cell(phone, "Birds", "Bo").fill("20")
    phone.get_by_label("Score pad categories").fill("Birds\n-Rot")
    expect(totals(phone)).to_have_text(["28", "20"])
    save(phone)
    assert (game().pad, latest_parts()) == ("Birds\n-Rot", [{"Birds": 31, "Rot": -3}, {"Birds": 20}])
    phone.get_by_role("link", name="Play again").tap()
    phone.locator("#pad > summary").tap()
    expect(cell(phone, "− Rot", "Bo")).to_have_value("")


def test_rounds_are_added_as_play_goes_on_and_six_players_fit(browse, ann):
    names = [*FOUR, "Maximiliana", "Fay"]
    play(dict.fromkeys(names, 1))
    Game.objects.update(pad_rounds=True, scoring="lowest")
    page = browse(ann, 360, has_touch=True, is_mobile=True)
    page.add_init_script(
        "navigator.wakeLock.request = async () => (window.awake = true, { release: () => (awake = false) })"
    )
    page.goto("/sessions/new/")
    open_pad(page, *names)
    cell(page, "Round 1", "Ann").tap()
    for text in "12", "+", "7", "→", "4", "−", "→", "1":
        page.keyboard.type(text) if text.isdigit() else page.locator("#pad button:visible", has_text=text).tap()
    cell(page, "Round 2", "Ann").fill("100")
    expect(totals(page)).to_have_text(["119", "-4", "1", "–", "–", "–"])
    expect(page.locator("#pad-totals .leading")).to_contain_text("Bo")
    expect(page.locator(".pad-row")).to_have_count(3)
    boxes = [cell(page, "Round 1", name).bounding_box() for name in names]
    assert all(box["width"] >= 44 <= box["height"] and 0 <= box["x"] <= 360 - box["width"] for box in boxes)
    assert page.evaluate("awake")
    page.locator("#pad > summary").tap()
    page.wait_for_function("() => !awake")


def test_a_word_in_a_cell_or_a_score_that_misses_is_pointed_out_and_kept(phone):
    Game.objects.update(pad="Birds\nEggs")
    phone.goto("/sessions/new/")
    open_pad(phone, "Ann", "Bo")
    cell(phone, "Birds", "Ann").fill("ten")
    cell(phone, "Birds", "Bo").fill("5")
    phone.reload()
    tap(phone, "Save")
    expect(phone.locator("#pad-problem")).to_contain_text("“ten” is not a score")
    expect(cell(phone, "Birds", "Ann")).to_be_focused()
    cell(phone, "Birds", "Ann").fill("10")
    seat(phone, "Bo").get_by_label("Score").fill("6")
    tap(phone, "Save")
    expect(phone.locator("#pad-problem")).to_contain_text("typed above (Bo)")
    cell(phone, "Eggs", "Bo").fill("1")
    save(phone)
    assert latest_parts() == [{"Birds": 10}, {"Birds": 5, "Eggs": 1}]


def test_the_pad_reads_a_cell_as_the_server_reads_a_score(phone):
    Game.objects.update(pad="Birds")
    phone.goto("/sessions/new/")
    open_pad(phone, "Ann")
    for text in "12+7-3", "86+84+", " -52", "5--3", "6.+8", "21,7", "0.1+0.2", "−4", "1,250", "1e3", "2*3", "1 2", "٣":
        cell(phone, "Birds", "Ann").fill(text)
        try:
            expected = parse_score(text)
        except Refusal:
            expected = text
        assert phone.evaluate("JSON.parse(log['seats-0-parts'].value).Birds") == pytest.approx(expected), text


def test_an_old_session_is_corrected_on_its_own_pad_or_by_its_score_alone(phone, ann):
    parts = {"Ann": (("Trees", 9.0), ("Rot", -2.0)), "Bo": (("Trees", 4.0),)}
    session = play({"Ann": {"score": 7, "parts": parts["Ann"]}, "Bo": {"score": 4, "parts": parts["Bo"]}}, actor=ann)
    Game.objects.update(pad="Birds")
    phone.goto(f"/sessions/{session.pk}/edit/")
    cell(phone, "Trees", "Ann").fill("")
    cell(phone, "Trees", "Ann").fill("10")
    seat(phone, "Bo").get_by_label("Score").fill("5")
    tap(phone, "Save")
    expect(phone.locator("#warning")).to_contain_text("lose their parts: Bo")
    save(phone)
    assert [(each.score, each.parts) for each in session.record().seats] == [(8, (("Trees", 10), ("Rot", -2))), (5, ())]
    assert game().pad == "Birds"


def test_details_come_forward_once_the_game_has_used_them(phone):
    play({"Ann": {"score": 1, "played_as": "Cats", "first": True}, "Bo": 2}, variant="Winter", expansions=("Frost",))
    phone.goto("/sessions/new/")
    enter(phone, Ann=3, Bo=4)
    assert phone.locator("#factions option").evaluate_all("all => all.map(each => each.value)") == ["Cats"]
    seat(phone, "Bo").get_by_label("Played as").fill("cats")
    for name in "Ann", "Bo":
        seat(phone, name).get_by_label("Went first").tap()
    tap(phone, "Frost")
    phone.get_by_label("Variant").fill("Summer")
    save(phone)
    record = Session.objects.latest("pk").record()
    assert [(each.played_as, each.first) for each in record.seats] == [("", False), ("Cats", True)]
    assert (record.variant, record.expansions) == ("Summer", ("Frost",))


def test_a_play_file_fills_in_the_form(phone):
    phone.goto("/sessions/new/")
    phone.locator("#more summary").tap()
    phone.get_by_role("link", name="BG Stats file").tap()
    phone.get_by_label("Play file").set_input_files(CASES / "details.json")
    tap(phone, "Read the file")
    phone.get_by_role("link", name="Fill in the form").last.tap()
    expect(totals(phone)).to_have_text(["40", "35"])
    phone.get_by_label("Add it as a new game").tap()
    save(phone)
    assert latest_parts() == [{"Trees": 31, "Fruit": 12, "Rot": -3}, {"Trees": 25, "Fruit": 10}]
    assert game("Orchard Wars").pad == "Trees\nFruit\n-Rot"


def test_a_cell_does_not_overwrite_a_typed_score_until_that_is_emptied(phone):
    Game.objects.update(pad="Birds")
    phone.goto("/sessions/new/")
    open_pad(phone, "Ann", "Bo")
    score = seat(phone, "Ann").get_by_label("Score")
    score.fill("87")
    cell(phone, "Birds", "Ann").fill("3")
    expect(phone.locator("#pad-problem")).to_contain_text("(Ann)")
    expect(score).to_have_value("87")
    score.fill("")
    cell(phone, "Birds", "Bo").tap()
    expect(score).to_have_value("3")


def test_a_pad_in_the_making_survives_retyping_and_waits_with_its_session(phone, set_offline):
    game("Go", pad="Stones")
    phone.goto("/sessions/new/")
    tap(phone, "Azul", "Ann", "Bo")
    phone.locator("#more summary").tap()
    tap(phone, "Make a score pad")
    phone.keyboard.type("Bears\nFox")
    for name in "Ann", "Bo":
        cell(phone, "Fox", name).fill("4")
    phone.get_by_label("Score pad categories").press("Control+End")
    for _ in "Fox":
        phone.keyboard.press("Backspace")
    phone.keyboard.type("Bears 1")
    for title in "Azu", "Go", "Azul":
        phone.locator("#game").fill(title)
    expect(phone.locator(".pad-label b")).to_have_text(["Bears", "Bears 1"])
    expect(cell(phone, "Bears 1", "Ann")).to_have_value("4")
    wait_for_the_kept_form(phone, "Dee")
    set_offline(True)
    tap(phone, "Save")
    expect(phone.locator("#outbox [data-state=waiting]")).to_be_visible()
    phone.reload()
    open_pad(phone, "Cy")
    expect(phone.locator(".pad-label b")).to_have_text(["Bears", "Bears 1"])


def test_a_team_has_one_column(phone):
    Game.objects.update(pad="Birds")
    ids = "".join(f"&player={player(name).pk}&team={team}" for name, team in zip(FOUR, ["Red", "Blue"] * 2))
    phone.goto(f"/sessions/new/?game={game().pk}{ids}")
    phone.locator("#pad > summary").tap()
    cell(phone, "Birds", "Red").fill("5")
    cell(phone, "Birds", "Blue").fill("7")
    expect(totals(phone)).to_have_text(["5", "7"])
    save(phone)
    expect(phone.get_by_role("region", name="Score pad").locator("thead th")).to_have_text(["Blue", "Red"])
