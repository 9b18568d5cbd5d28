import pytest
from playwright.sync_api import expect

from ratings.models import Rules
from tests.helpers import play


def first_row(page):
    return page.locator("#answer tbody tr").first


def test_it_follows_typing_and_dragging_and_keeps_its_state_in_the_address(browse):
    page = browse()
    page.goto("/calculator/")
    k = page.get_by_role("textbox", name="Pot, K")
    k.clear()
    expect(page.locator("#k-error")).to_have_text("Enter a number.")
    expect(k).to_have_attribute("aria-invalid", "true")
    expect(page.locator("#answer table")).to_have_count(0)
    k.press_sequentially("60", delay=30)
    expect(first_row(page)).to_contain_text("+20.0")
    expect(page.locator("#k-error")).to_be_empty()
    expect(k).to_have_attribute("aria-invalid", "false")
    expect(k).to_be_focused()
    expect(page.get_by_role("slider", name="Pot, K")).to_have_value("60")

    page.get_by_role("slider", name="Players").fill("5")
    expect(page.locator("#seats tr")).to_have_count(5)
    page.get_by_label("Score 5").fill("100")
    expect(page.locator("#answer tbody tr").last).to_contain_text("+44.6")
    expect(page.get_by_label("Score 5")).to_be_focused()
    shared = browse()
    shared.goto(page.url)
    assert shared.locator("#answer").inner_text() == page.locator("#answer").inner_text()


def test_a_slow_or_failed_answer_never_stands_for_newer_input(browse):
    page, held = browse(), []
    page.goto("/calculator/")
    page.route("**/calculator/?*k=90*", lambda route: held.append(route))
    with page.expect_request("**/calculator/?*k=90*"):
        page.get_by_role("textbox", name="Pot, K").fill("90")
    page.get_by_role("textbox", name="Pot, K").fill("30")
    expect(first_row(page)).to_contain_text("+10.0")
    for route in held:
        route.continue_()
    page.wait_for_load_state("networkidle")
    expect(first_row(page)).to_contain_text("+10.0")
    page.context.set_offline(True)
    page.get_by_role("textbox", name="Pot, K").fill("12")
    expect(page.get_by_role("alert")).to_be_visible()
    expect(page.locator("#answer")).to_be_empty()


def test_it_works_without_javascript(browse):
    page = browse(java_script_enabled=False)
    page.goto("/how-ratings-work/")
    page.get_by_role("textbox", name="Pot, K").fill("60")
    page.get_by_role("button", name="Calculate").click()
    expect(first_row(page)).to_contain_text("+20.0")
    page.get_by_label("Rating 1").fill("1234,5")
    page.get_by_role("button", name="Calculate").click()
    page.get_by_role("link", name="Glicko-2").click()
    expect(page.get_by_label("Rating 1")).to_have_value("1234,5")


def test_numbers_take_a_decimal_comma(browse, olga):
    page = browse(olga, locale="en-US")
    page.goto("/calculator/?system=elo&rating=1000&score=0&rating=1000&score=0&rating=1000&score=5")
    for field, typed in (("#score1", "2,5"), ("#k", "30,0")):
        page.locator(field).clear()
        page.locator(field).press_sequentially(typed)
    expect(first_row(page).locator("td")).to_have_text(["-10.0", "10.0", "+0.0", "1000"])

    page.goto("/manage/ratings/")
    page.locator("#w").clear()
    page.locator("#w").press_sequentially("1,5")
    page.get_by_role("button", name="Preview the change").click()
    expect(page.get_by_role("slider", name="Win reward")).to_have_value("1.5")
    page.get_by_role("button", name="Apply the change").click()
    assert Rules.objects.get().parameters["w"] == 1.5


@pytest.mark.parametrize("path", ["/calculator/", "/how-ratings-work/"])
def test_another_language_keeps_what_was_just_typed(browse, path):
    page = browse()
    page.goto(path)
    page.get_by_label("Rating 1").fill("1234")
    page.get_by_role("button", name="Русский").click()
    expect(page.get_by_label("Рейтинг 1")).to_have_value("1234")
    expect(page.locator("#answer thead th").last).to_have_text("Эло")
    assert path in page.url


def test_another_language_keeps_a_search(browse, ann):
    play({"Ann": 1, "Bo": 2})
    page = browse(ann)
    page.goto("/players/")
    page.get_by_label("Search").fill("Bo")
    page.wait_for_url("**/?q=Bo")
    page.get_by_role("button", name="Русский").click()
    expect(page.get_by_label("Поиск")).to_have_value("Bo")


def test_another_system_keeps_the_table_but_has_its_own_parameters(browse):
    page = browse()
    page.goto("/calculator/?system=elo&k=60&name=Ann&rating=1000&score=1&name=Bo&rating=1000&score=0")
    page.get_by_label("Rating 2").fill("1400")
    page.get_by_role("link", name="Glicko-2").click()
    expect(page.get_by_label("Deviation 1")).to_have_value("350")
    expect(page.locator("#answer tbody th")).to_have_text(["Ann", "Bo"])
    page.get_by_role("link", name="Classic Elo").click()
    expect(page.get_by_role("textbox", name="Fixed K")).to_be_empty()
    expect(page.get_by_label("Rating 2")).to_have_value("1400")
