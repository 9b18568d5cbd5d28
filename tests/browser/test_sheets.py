"""The grid of an import, in Chromium."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.transfer.files import CASES


def upload(browse, member, content, width=360, **options):
    page = browse(member, width, **options)
    page.goto("/manage/import/")
    data = content.encode() if "\n" in content else (CASES / content).read_bytes()
    page.get_by_label("Files").set_input_files({"name": "club", "mimeType": "text/plain", "buffer": data})
    page.get_by_role("button", name="Upload").click()
    return page


def carry_on(page):
    page.get_by_role("button", name="Continue").click()
    page.wait_for_url("**/scope/")


@pytest.mark.parametrize("width", [360, 1280])
def test_a_change_of_roles_shows_in_the_sessions_at_once(browse, olga, width):
    page = upload(browse, olga, "2024-03-04,Ann,Bo,21-15\n2024-03-11,Bo,Ann,9-21\n", width)
    expect(page.get_by_text("A guess could change the results")).to_be_visible()
    for column, role in {"#2": "player:1", "#3": "player:2", "#4": "result"}.items():
        page.get_by_label(column, exact=True).select_option(role)
    expect(page.locator("#sessions")).to_contain_text("Ann beat Bo 21–15, 4 March 2024")
    page.get_by_label("#3", exact=True).select_option("player:1")
    page.get_by_label("#2", exact=True).select_option("player:2")
    expect(page.locator("#sessions")).to_contain_text("Bo beat Ann 21–15, 4 March 2024")
    assert Axe().run(page).generate_snapshot() == ""
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    page.get_by_label("Game", exact=True).fill("Table tennis")
    carry_on(page)


def test_a_bad_row_is_corrected_in_place_and_another_left_out(browse, olga):
    page = upload(browse, olga, "Date,Game,Ann,Bo\n2024-03-04,Go,forty,12\nsome day,Go,30,31\n2199-03-04,Go,30,31\n")
    expect(page.get_by_role("heading", name="Rows that cannot be read: 3")).to_be_visible()
    page.get_by_role("group", name="row 2").get_by_label("Ann").fill("40")
    page.get_by_label("Leave out the sessions that cannot be read").check()
    expect(page.locator("#sessions")).to_contain_text("Ann beat Bo 40–12")
    expect(page.locator("#bad-rows li")).to_have_count(2)
    carry_on(page)


def test_the_header_row_is_chosen(browse, olga):
    page = upload(browse, olga, "Ann,Bo\nCy,Dee\n50,40\n")
    page.get_by_label("Header row").select_option("2")
    expect(page.locator("#sessions")).to_contain_text("Cy beat Dee 50–40")
    expect(page.locator("tr.out")).to_contain_text("It stands above the header.")


def test_a_doubtful_column_must_be_answered(browse, olga):
    page = upload(browse, olga, "Date,Game,Ann,Bo,Best\n2024-03-04,Go,61,47,61\n")
    page.get_by_role("button", name="Continue").click()
    expect(page.get_by_text("Is the column “Best” a player?")).to_be_visible()
    page.get_by_label("Best").select_option("ignore")
    carry_on(page)


def test_a_workbook_with_a_tab_for_each_game_takes_one_tap(browse, olga):
    page = upload(browse, olga, "tab-per-game.xlsx")
    expect(page.locator("#sessions")).to_contain_text("Catan")
    carry_on(page)


def test_the_grid_works_without_scripts(browse, olga):
    page = upload(browse, olga, "doubles-in-a-cell.csv", java_script_enabled=False)
    page.get_by_label("Game", exact=True).fill("Foosball")
    page.get_by_label("Several names in a cell are").select_option("team")
    page.get_by_role("button", name="Continue").click()
    expect(page.locator("#sessions")).to_contain_text("Ann & Bo beat Cy & Dee")
    carry_on(page)


def test_a_day_is_typed_slowly_and_a_slow_click_on_continue_counts(browse, olga):
    page = upload(browse, olga, "Winner,Loser\nAnn,Bo\n", 1280)
    page.get_by_label("Day", exact=True).press_sequentially("11112024", delay=200)
    page.get_by_label("Game", exact=True).fill("Go")
    expect(page.locator("#sessions")).to_contain_text("11 November 2024")
    page.get_by_label("Game", exact=True).fill("Chess")
    page.get_by_role("button", name="Continue").click(delay=150)
    page.wait_for_url("**/scope/")
