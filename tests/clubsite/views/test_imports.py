import pytest
from axe_playwright_python.sync_playwright import Axe
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import OperationalError

from clubsite.forms import imports as forms
from matches import store
from matches.models import Game, Session
from players.models import Link, Player
from tests.helpers import play, player
from tests.transfer.files import BACKUPS, bgg, bgg_play, bgstats, seat
from tests.transfer.test_trackers import backup_of
from transfer.models import Draft, Import
from transfer.readers import plays

SHEET = "Date,Game,Ann,Bo\n2024-03-04,Azul,61,40\n2024-03-05,Azul,30,52\n"
FRENCH = "Jour;Jeu;Gabor;Bo;<i>Cy;Tours\n03/04/2024;Hearts;61;40;;9\n05/04/2024;Dixit;30;52;7;8\n"


def upload(client, text):
    """Returns the address that the draft's steps share."""
    response = client.post("/manage/import/", {"uploads": SimpleUploadedFile("club.csv", text.encode())})
    return response.url.rsplit("/", 2)[0] + "/"


def confirm(client, draft):
    return b"".join(client.post(draft + "confirm/").streaming_content).decode()


def test_problems_are_listed_by_row_and_block_every_later_step(as_olga):
    draft = upload(as_olga, SHEET + "2024-03-06,Azul,<b>lots,5")
    page = as_olga.get(draft + "preview/", follow=True)
    assert "club.csv, row 4" in page.text
    assert "“&lt;b&gt;lots” is not a score" in page.text
    assert "Nothing was imported" in confirm(as_olga, draft)
    assert not Session.objects.exists()


def test_too_large_a_file_is_refused(as_olga, monkeypatch):
    monkeypatch.setattr(plays, "MAX_BYTES", 10)
    page = as_olga.post("/manage/import/", {"uploads": SimpleUploadedFile("club.csv", SHEET.encode())})
    assert "MB of files" in page.text
    assert not Draft.objects.exists()


def test_a_database_failure_is_told_and_the_import_can_be_repeated(as_olga, monkeypatch):
    def fail(*_):
        raise OperationalError

    draft = upload(as_olga, SHEET)
    with monkeypatch.context() as patch:
        patch.setattr(store, "add_sessions", fail)
        assert "Nothing was imported" in confirm(as_olga, draft)
    assert not Game.objects.exists()
    assert "data-done" in confirm(as_olga, draft)
    for again in as_olga.post(draft + "confirm/"), as_olga.get(draft + "preview/"), as_olga.get(draft + "columns/"):
        assert again.url == Import.objects.get().get_absolute_url()
    assert Session.objects.count() == 2


def test_repeats_are_decided_together_or_one_by_one(as_olga, load):
    load(SHEET)
    play({"Ann": 7, "Bo": 8}, day=2)
    draft = upload(as_olga, SHEET.replace("61", "16") + "2024-03-06,Azul,7,8")
    page = as_olga.get(draft + "preview/", follow=True)
    assert "Ann 16, Bo 40" in page.text
    assert "Ann 61, Bo 40" in page.text
    duplicate = page.context["form"].groups["duplicates"]["listed"][0]["field"].name
    as_olga.post(draft + "repeats/", {"corrections": "apply", "duplicates": "skip", duplicate: "add"})
    confirm(as_olga, draft)
    assert [each.record().seats[0].score for each in Session.objects.order_by("played_at")] == [16, 30, 7, 7]


def test_hundreds_of_files_are_read_and_the_limit_is_named(as_olga, monkeypatch):
    def send():
        pages = (bgg(bgg_play(page, ("Ann", "", 9, 1), ("Bo", "", 5, 0)), page=page) for page in range(1, 102))
        return as_olga.post("/manage/import/", {"uploads": [SimpleUploadedFile("page.xml", each) for each in pages]})

    confirm(as_olga, send().url.removesuffix("columns/"))
    assert Session.objects.count() == 101
    monkeypatch.setattr(forms, "MAX_FILES", 100)
    assert "at most 100 files" in send().text


def test_the_page_says_how_to_get_plays_from_boardgamegeek(as_olga):
    page = as_olga.get("/manage/import/").text
    assert "xmlapi2/plays?username=" in page
    assert "Bearer TOKEN" in page


def test_a_doubtful_name_must_be_answered(as_olga, load):
    first = upload(as_olga, backup_of("a").decode())
    assert "Who is this?" in as_olga.get(first + "names/").text
    load(backup_of("a"), options="--player Me=Ann")
    draft = upload(as_olga, backup_of("b", day=2).decode())
    page = as_olga.get(draft + "preview/", follow=True)
    assert "log this was “Ann”" in page.text
    assert as_olga.post(draft + "names/").context["form"].errors
    assert "Nothing was imported" in confirm(as_olga, draft)
    as_olga.post(draft + "names/", {page.context["form"].lists[0].entries[0]["name"].name: "Bo"})
    confirm(as_olga, draft)
    assert [player(name).scores.count() for name in ("Ann", "Bo")] == [1, 1]


def test_a_play_in_the_future_can_be_left_out(as_olga):
    draft = upload(as_olga, SHEET + "2999-01-01,Azul,10,20")
    form = as_olga.get(draft + "preview/", follow=True).context["form"]
    as_olga.post(draft + "names/", {field.name: field.initial or "" for field in form} | {"skip_bad_rows": "on"})
    assert "2999-01-01 is in the future" in as_olga.get(draft + "preview/").text
    confirm(as_olga, draft)
    assert Session.objects.count() == 2


def test_dateless_rows_are_decided_together_or_one_by_one(as_olga, load):
    load(sheet := "winner,loser\nAnn,Bo\nCy,Dee", options="--game Go --date 2024-03-04")
    draft = upload(as_olga, sheet)
    Draft.objects.update(choices={"options": {"game": "Go", "date": "2024-03-11"}})
    listed = as_olga.get(draft + "preview/", follow=True).context["form"].groups["dateless"]["listed"]
    as_olga.post(draft + "repeats/", {"dateless": "skip", listed[1]["field"].name: "add"})
    confirm(as_olga, draft)
    assert [player(name).scores.count() for name in ("Ann", "Cy")] == [1, 2]


def step(page, button="Continue"):
    """Check the page as it stands, and move on."""
    assert Axe().run(page).generate_snapshot() == ""
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    page.get_by_role("button", name=button).click()


def start(page, name, content):
    page.goto("/manage/import/")
    page.get_by_label("Files").set_input_files({"name": name, "mimeType": "text/plain", "buffer": content})
    step(page, "Upload")


@pytest.mark.parametrize("width", [375, 1280])
def test_a_sheet_from_upload_to_undo(browse, olga, width):
    player("Gábor")
    page = browse(olga, width)
    start(page, "soirées.csv", FRENCH.encode())
    for header, role in {"Jour": "played_at", "Jeu": "game", "Gabor": "results", "Bo": "results"}.items():
        page.get_by_label(header, exact=True).select_option(role)
    page.get_by_label("Tours").select_option("ignore")
    page.get_by_label("Dates").select_option("dmy")
    page.get_by_text("2 plays were read").wait_for()
    step(page)
    step(page)
    page.get_by_role("button", name="Use that name").click()
    page.get_by_role("group", name="Hearts").get_by_label("Scoring").select_option("lowest")
    page.get_by_role("group", name="Dixit").get_by_label("Rated").uncheck()
    step(page)
    assert "The game is marked as unrated" in page.inner_text("main")
    assert page.locator("tbody tr").first.inner_text().split()[1:4] == ["Bo", "provisional", "1016"]
    step(page, "Import these sessions")
    page.get_by_text("Undo this import").click()
    assert sorted(Player.objects.values_list("name", flat=True)) == ["<i>Cy", "Bo", "Gábor", "Olga"]
    assert [each.played_at.month for each in Session.objects.all()] == [4, 4]
    step(page, "Remove what it added")
    page.get_by_text("The import is undone").wait_for()
    assert not Session.objects.exists()


def test_family_evenings_are_left_out(browse, olga):
    evenings = [
        {"playerScores": [seat(1, "9"), seat(other, "5")], "locationRefId": place, "comments": "Private"}
        for other, place in ((2, 1), (3, 2), (4, 1))
    ]
    page = browse(olga)
    start(page, "backup.json", bgstats(*evenings))
    step(page)
    page.get_by_label("Home (1 play)").uncheck()
    page.get_by_label("Dee (1 play)").uncheck()
    step(page)
    step(page)
    step(page, "Import these sessions")
    page.get_by_text("Undo this import").wait_for()
    assert [(each.location, each.notes) for each in Session.objects.all()] == [("Club", "")]
    page.goto("/manage/backups/")
    with page.expect_download() as download:
        step(page, "Download a backup")
    assert download.value.suggested_filename.endswith(".zip")


def test_the_next_backup_needs_one_confirmation(browse, olga, as_olga):
    evenings = [{"playerScores": [seat(1, "9"), seat(other, "5")]} for other in (2, 3, 2, 3, 4)]
    draft = upload(as_olga, bgstats(*evenings[:2]).decode())
    as_olga.post(draft + "scope/", {"people": [plays.digest("Ann"), plays.digest("Bo")]})
    confirm(as_olga, draft)
    page = browse(olga)
    start(page, "next.json", bgstats(*evenings))
    page.get_by_text("The earlier choices were kept").wait_for()
    assert "left out until you tick them: Dee" in page.inner_text("main")
    step(page, "Import these sessions")
    page.get_by_text("Undo this import").wait_for()
    assert [each.record().players for each in Session.objects.all()] == [[player("Ann").pk, player("Bo").pk]] * 2


def test_five_hundred_names_fit_a_few_screens_without_scripts(browse, olga, as_olga):
    player("Gábor")
    rows = (f"2024-03-04,Game {number % 130},Winner {number},Loser {number}" for number in range(250))
    draft = upload(as_olga, "\n".join(["date,game,winner,loser", *rows, "2024-03-05,Game 1,Gabor,Loser 1"]))
    page = browse(olga, java_script_enabled=False)
    page.goto(draft + "names/")
    assert page.locator("main").bounding_box()["height"] < 2 * page.viewport_size["height"]
    page.get_by_label("Gabor").fill("Gábor")
    page.get_by_text("New players").click()
    page.get_by_text("– Winner 99").click()
    page.get_by_label("Winner 99").fill("Olga")
    page.get_by_role("button", name="Continue").click()
    page.get_by_text("What the import will do").wait_for()
    assert sorted(Draft.objects.get().choices["players"].values()) == ["Gábor", "Olga"]


def test_a_correction_in_the_browser(browse, olga, load):
    load(SHEET)
    page = browse(olga)
    start(page, "fixed.csv", SHEET.replace("61", "16").encode())
    page.get_by_label("For each of these").select_option("apply")
    step(page)
    step(page, "Import these sessions")
    page.get_by_text("Undo this import").wait_for()
    assert Session.objects.earliest("played_at").record().seats[0].score == 16


def test_restoring_from_the_first_run_page(browse):
    page = browse()
    page.goto(Link.issue(Link.SETUP).get_absolute_url())
    page.locator("a[href$='/restore/']").click()
    page.get_by_label("Backup file").set_input_files(BACKUPS[0])
    step(page, "Restore")
    page.get_by_text("The club is restored").wait_for()
    assert Session.objects.count() == 8
