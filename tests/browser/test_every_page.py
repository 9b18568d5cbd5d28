import pytest
from axe_playwright_python.sync_playwright import Axe
from django.utils import timezone

from clubsite import demo
from core.models import Club
from players.models import Member
from ratings.models import Season
from tests.helpers import MONDAY, play
from tests.site_map import PAGE, SITE, furnish

MISFITS = """() => {
  const found = [], root = document.documentElement, range = document.createRange();
  if (root.scrollWidth > root.clientWidth) found.push("scrolls sideways");
  const clipped = ".sr, .sr *, .skip, svg *, math *, textarea, #pad-totals *";
  for (const element of document.querySelectorAll(`body *:not(${clipped})`)) {
    if (!element.checkVisibility()) continue;
    const spills = element.scrollWidth > element.clientWidth || element.scrollHeight > element.clientHeight;
    if (element.matches("select") && spills) found.push(`clips its choice: ${element.name}`);
    if (element.matches("[type=number][step]:not([step='1'])")) found.push(`drops a decimal comma: ${element.name}`);
    for (const text of [...element.childNodes].filter((node) => node.nodeType === Node.TEXT_NODE && node.data.trim())) {
      range.selectNode(text);
      const { left, right } = range.getBoundingClientRect();
      for (let box = element; box && !box.matches(".scroll[role=region]"); box = box.parentElement) {
        const edges = box.getBoundingClientRect();
        if (edges.width && (left < edges.left - 1 || right > edges.right + 1)) {
          found.push(`“${text.data.trim()}” sticks out of ${box.cloneNode().outerHTML}`);
          break;
        }
      }
    }
  }
  return [...new Set(found)].slice(0, 3);
}"""


def long(name):
    """One word of 40 letters."""
    return (name.replace(" ", "") + "широкомасштабнодостопримечательнейшаяжизнь")[:40]


@pytest.fixture
def gaps(site, monkeypatch):
    """The demo club, with long names for everything, and a session of teams."""
    monkeypatch.setattr(demo, "WEEKS", 4)
    monkeypatch.setattr(demo, "NAMES", ", ".join(map(long, demo.NAMES.split(", "))))
    monkeypatch.setattr(demo, "GAMES", [(long(name), *rest) for name, *rest in demo.GAMES])
    demo.build_club()
    names = demo.NAMES.split(", ")[:4]
    teams = {name: {"team": long("AB"[number % 2]), "score": number % 2} for number, name in enumerate(names)}
    together = play(teams, demo.GAMES[0][0], day=(timezone.now() - MONDAY).days - 1, location=long("Room"))
    gaps = furnish(Member.objects.get())
    Club.objects.update(name=long("Club"))
    for season in Season.objects.all():
        Season.objects.filter(pk=season.pk).update(name=long(season.name))
    return gaps | {"teams": together.pk}


@pytest.mark.parametrize(("width", "scheme", "language"), [(360, "dark", "ru"), (1280, "light", "en")])
def test_every_page_fits_the_screen_and_passes_axe(browse, site, gaps, width, scheme, language):
    organizer, faults = Member.objects.get(username=demo.ORGANIZER), {}
    member, visitor = (browse(person, width, color_scheme=scheme) for person in (organizer, None))
    visits = [
        (visitor if each.name in ("join", "login", "reset") else member, each.path)
        for each in SITE
        if each.kind == PAGE
    ]
    visits += [(member, path.replace("{session}", "{teams}")) for page, path in visits if "{session}" in path]
    for page, path in [*visits, (visitor, "/"), (visitor, "/missing/")]:
        page.context.add_cookies([{"name": "django_language", "value": language, "url": site}])
        page.goto(path.format(**gaps))
        page.locator("p[hx-trigger^=load]").wait_for(state="detached")
        found = [(each["id"], each["nodes"][0]["html"]) for each in Axe().run(page).response["violations"]]
        page.evaluate("document.querySelectorAll('details').forEach((details) => (details.open = true))")
        found += page.evaluate(MISFITS)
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
