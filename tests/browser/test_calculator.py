from playwright.sync_api import expect


def first_row(page):
    return page.locator("#answer tbody tr").first


def test_it_follows_typing_and_dragging_and_keeps_its_state_in_the_address(browse):
    page = browse()
    page.goto("/calculator/")
    k = page.get_by_role("spinbutton", name="Pot, K")
    k.clear()
    expect(page.locator("#k-error")).to_have_text("Enter a number.")
    expect(page.locator("#answer table")).to_have_count(0)
    k.press_sequentially("60", delay=30)
    expect(first_row(page)).to_contain_text("+20.0")
    expect(page.locator("#k-error")).to_be_empty()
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
        page.get_by_role("spinbutton", name="Pot, K").fill("90")
    page.get_by_role("spinbutton", name="Pot, K").fill("30")
    expect(first_row(page)).to_contain_text("+10.0")
    for route in held:
        route.continue_()
    page.wait_for_load_state("networkidle")
    expect(first_row(page)).to_contain_text("+10.0")
    page.context.set_offline(True)
    page.get_by_role("spinbutton", name="Pot, K").fill("12")
    expect(page.get_by_role("alert")).to_be_visible()
    expect(page.locator("#answer")).to_be_empty()


def test_it_works_without_javascript(browse):
    page = browse(java_script_enabled=False)
    page.goto("/how-ratings-work/")
    page.get_by_role("spinbutton", name="Pot, K").fill("60")
    page.get_by_role("button", name="Calculate").click()
    expect(first_row(page)).to_contain_text("+20.0")
