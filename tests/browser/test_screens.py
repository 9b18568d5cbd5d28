"""What only a drawn page shows: where a tap lands, what is in view, and what Back brings."""

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from matches import store
from players.models import Link
from tests.helpers import game, play, player, record


@pytest.mark.parametrize("width", [360, 1280])
def test_each_dot_of_a_chart_opens_its_own_session(browse, ann, width):
    """Six sessions an evening. In the draws among them the rating hardly moves."""
    evenings = [record({"Ann": n % 5 % 3, "Bo": 1}, day=n // 6 * 30 + n % 6 / 50) for n in range(72)]
    store.add_sessions(evenings)
    page = browse(ann, width)
    page.goto(f"/players/{ann.player.pk}/")
    page.locator(".chart").scroll_into_view_if_needed()
    links = page.locator(".chart circle").evaluate_all("""(dots) => dots.map((dot) => {
      const { x, y, width, height } = dot.getBoundingClientRect();
      const hit = document.elementFromPoint(Math.round(x + width / 2), Math.round(y + height / 2));
      return [dot, hit].map((each) => each.closest("a")?.getAttribute("href"));
    })""")
    assert len({own for own, hit in links}) == 72
    assert [own for own, hit in links if hit != own] == []


def test_back_leads_through_the_plans_that_were_made(browse, ann):
    for name in "BCDEFGH":
        player(name)
    page, plans = browse(ann), []
    page.goto("/plan/")
    for box in page.get_by_role("checkbox").all():
        box.check()
    for mode, first_table in (("Two balanced teams", 2), ("Evenly mixed tables", 4)):
        page.get_by_label(mode).check()
        page.get_by_role("button", name="Seat everyone").click()
        expect(page.locator("tbody").first.locator("th")).to_have_count(first_table)
        plans.append(page.locator("tbody th").all_inner_texts())
    page.get_by_role("link", name="Log this session").first.click()
    page.wait_for_url("**/sessions/new/*")
    for plan in reversed(plans):
        page.go_back()
        expect(page.locator("tbody th")).to_have_text(plan)


def test_the_wall_shows_every_result_whole_in_its_turn(browse):
    for number, size in enumerate([12, 12, 100, 20, 12, 2, 12]):
        result = record({f"Player number {n}": n for n in range(size)}, f"Game {number}")
        result.played_at = timezone.now()
        store.add_session(result, None)
    page, seen = browse(), []
    page.set_viewport_size({"width": 1920, "height": 1080})
    page.clock.install()
    page.goto(Link.issue(Link.WALL).get_absolute_url())
    for turn in range(1, 9):
        expect(page.locator(f".grid[hx-get$='turn={turn}']:not(.htmx-added, .htmx-settling)")).to_be_visible()
        assert page.evaluate("document.documentElement.scrollHeight") == 1080
        seen += page.locator("#results > ul > li:visible").get_by_text("Game ").all_inner_texts()
        page.clock.fast_forward(15_000)
    assert seen[:8] == [f"Game {number}" for number in (6, 5, 4, 3, 2, 1, 0, 6)]


@pytest.mark.parametrize(("scoring", "fields"), [("highest", 1), ("places", 1), ("outcome", 2)])
def test_a_seat_stays_readable_and_still_while_its_result_is_typed(browse, site, ann, scoring, fields):
    names = ["Alexandra Petrova", "Ш" * 40]
    session = play(dict.fromkeys(names), game("Chess", scoring=scoring).name)
    page = browse(ann, 360)
    page.context.add_cookies([{"name": "django_language", "value": "ru", "url": site}])
    page.goto(f"/sessions/new/?again={session.pk}")
    for name in names:
        seat = page.get_by_role("group", name=name)
        results = seat.locator("input:visible, select:visible")
        expect(results).to_have_count(fields)
        page.locator("#find").focus()
        before = results.first.evaluate("(field) => [field.offsetLeft, field.offsetTop]")
        results.first.focus()
        assert results.first.evaluate("(field) => [field.offsetLeft, field.offsetTop]") == before
        shown, width = seat.evaluate("""(seat) => {
          const { content, width } = getComputedStyle(seat, "::before");
          return [content, parseFloat(width)];
        }""")
        assert shown == f'"{name}"'
        assert 100 < width <= seat.bounding_box()["width"]
    for select in page.locator(".by-outcome:visible").all():
        select.select_option(label="Поражение")
        drawn = select.bounding_box()["width"]
        select.evaluate("(select) => (select.style.width = 'max-content')")
        assert drawn >= select.bounding_box()["width"]
