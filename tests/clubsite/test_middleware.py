import errno

import pytest
from django.db import connection

from clubsite.views import devices
from core.models import Club, ClubQuerySet


@pytest.mark.parametrize(
    ("default", "browser", "chosen", "shown"),
    [
        ("en", "ru", "", "ru"),
        ("en", "de-DE,de;q=0.9,ru-RU;q=0.8,en;q=0.7", "", "ru"),
        ("ru", "en-GB", "", "en"),
        ("ru", "de,en;q=0", "", "ru"),
        ("ru", "*", "", "ru"),
        ("ru", ";;", "xx", "ru"),
        ("ru", "", "", "ru"),
        ("ru", "ru", "en", "en"),
    ],
)
def test_the_language_is_the_chosen_or_the_browsers_or_the_clubs(db, client, default, browser, chosen, shown):
    Club.objects.create(pk=1, language=default)
    client.cookies["django_language"] = chosen
    response = client.get("/calculator/", headers={"Accept-Language": browser})
    assert f'<html lang="{shown}"' in response.text
    assert "Accept-Language" in response["Vary"]


def select_a_missing_column(*_, **__):
    connection.cursor().execute("SELECT missing FROM core_club")


def open_a_missing_file(*_, **__):
    raise FileNotFoundError(errno.ENOENT, "No such file or directory")


def fill_the_disk(*_, **__):
    raise OSError(errno.ENOSPC, "No space left on device")


@pytest.mark.parametrize("place", [(devices, "render_to_string"), (ClubQuerySet, "load")], ids=["view", "middleware"])
@pytest.mark.parametrize(
    ("failure", "status"), [(select_a_missing_column, 500), (open_a_missing_file, 500), (fill_the_disk, 503)]
)
def test_a_bug_is_not_taken_for_an_outage(db, client, monkeypatch, caplog, place, failure, status):
    monkeypatch.setattr(*place, failure)
    client.raise_request_exception = False
    assert client.get("/sw.js").status_code == status
    assert ("Traceback" in caplog.text) == (status == 500)
