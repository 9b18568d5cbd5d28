import os
import re
import shutil
from html import unescape

import polib
import pytest
from django.conf import settings
from django.core.management import call_command

from clubsite.environment import ASSETS
from core.models import Club
from players.models import Member
from tests.conftest import client_of
from tests.helpers import play
from tests.site_map import PAGE, SITE, furnish

LANGUAGES = [code for code, _ in settings.LANGUAGES if code != "en"]
SOURCES = ("clubsite", "core", "players", "matches", "ratings", "transfer", "templates", "locale")
GAP = re.compile(r"%\(\w+\)s|%s|</?\w+>")


def catalogue(root, language):
    return polib.pofile(str(root / "locale" / language / "LC_MESSAGES/django.po"))


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_marked_string_is_translated(language, tmp_path, monkeypatch):
    if not shutil.which("xgettext") and not os.environ.get("CI"):
        pytest.skip("Finding the marked strings needs gettext")
    for name in SOURCES:
        shutil.copytree(ASSETS / name, tmp_path / name, ignore=shutil.ignore_patterns("__pycache__"))
    monkeypatch.chdir(tmp_path)
    call_command("makemessages", locale=[language], verbosity=0)
    assert [entry.msgid for entry in catalogue(tmp_path, language) if not entry.translated()] == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_translations_keep_their_gaps_and_tags(language):
    for entry in catalogue(ASSETS, language):
        for text in entry.msgstr_plural.values() or [entry.msgstr]:
            assert set(GAP.findall(text)) == set(GAP.findall(entry.msgid_plural or entry.msgid)), entry.msgid


def test_no_english_is_left_on_a_russian_page(db):
    Club.objects.create(pk=1, name="Клуб", language="ru")
    organizer = Member.objects.create_superuser("ольга")
    for day in range(3):
        play({"Аня": 3.5, "Борис": 2, "Вера": day}, "Азул", day=day)
    gaps, client, found = furnish(organizer), client_of(organizer), set()
    for address in SITE:
        if address.kind == PAGE and address.name != "api_docs":
            page = client.get(address.path.format(**gaps), follow=True).text
            page = re.sub(
                r'<(script|math|select name="(?:time_zone|encoding)"|code).*?</(script|math|select|code)>',
                "",
                page,
                flags=re.S,
            )
            labels = re.findall(r'(?:aria-label|placeholder)="([^"]*)"', page)
            found |= set(re.findall(r"\b[A-Za-z]{3,}\b", unescape(" ".join([re.sub("<[^>]*>", " ", page), *labels]))))
    data = "This year private note place Chat bot results csv Date Game Ida Winter Frost Clan Birds Rot"
    names = (
        "English Elo API CSV TSV XLSX XML JSON Excel Stats BoardGameGeek bgsplay https club example org restore backup"
    )
    assert found - set(f"{data} {names}".split()) == set()


def test_each_person_can_switch_and_plurals_dates_and_numbers_follow(as_ann):
    session = play({"Аня": 3.5, "Борис": 2})
    as_ann.post("/language/", {"language": "ru"})
    page = as_ann.get(session.get_absolute_url()).text
    assert all(text in page for text in ('lang="ru"', "4 марта 2024", "3,5", "+16,0"))
    for days, words in ((21, "21 день"), (23, "23 дня"), (25, "25 дней")):
        Club.objects.update(inactive_days=days)
        assert words in as_ann.get("/how-ratings-work/").text
