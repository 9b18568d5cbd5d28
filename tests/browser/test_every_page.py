import pytest
from axe_playwright_python.sync_playwright import Axe

from clubsite.demo import build_club
from players.models import Member, Player
from tests.site_map import PAGE, SITE, furnish


@pytest.mark.parametrize(("width", "scheme", "language"), [(375, "dark", "ru"), (1280, "light", "en")])
def test_no_page_scrolls_sideways_or_fails_axe(browse, site, monkeypatch, width, scheme, language):
    monkeypatch.setattr("clubsite.demo.WEEKS", 4)
    build_club()
    Player.objects.filter(pk__in=Player.objects.order_by("pk")[1:2]).update(name="Maximiliane Wolfeschlegelsteinhausen")
    organizer = Member.objects.get()
    gaps, faults = furnish(organizer), {}
    member, visitor = (browse(person, width, color_scheme=scheme) for person in (organizer, None))
    visits = [
        (visitor if each.name in ("join", "login", "reset") else member, each.path)
        for each in SITE
        if each.kind == PAGE
    ]
    for page, path in [*visits, (visitor, "/"), (visitor, "/missing/")]:
        page.context.add_cookies([{"name": "django_language", "value": language, "url": site}])
        page.goto(path.format(**gaps))
        page.locator("p[hx-trigger^=load]").wait_for(state="detached")
        found = [(each["id"], each["nodes"][0]["html"]) for each in Axe().run(page).response["violations"]]
        if page.evaluate("document.documentElement.scrollWidth") > width:
            found.append("scrolls sideways")
        if found:
            faults[path] = found
    assert not faults, "\n".join(f"{path}: {found}" for path, found in faults.items())


def test_the_site_can_be_added_to_a_home_screen(browse):
    page = browse()
    page.goto("/")
    devtools = page.context.new_cdp_session(page)
    assert devtools.send("Page.getAppManifest")["errors"] == []
    icons = page.request.get("/manifest.webmanifest").json()["icons"]
    assert {icon["sizes"] for icon in icons if page.request.get(icon["src"]).ok} == {"192x192", "512x512"}
