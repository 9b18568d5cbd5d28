import io
import os
import shutil
import threading
from contextlib import suppress
from urllib.error import HTTPError
from urllib.request import urlopen

import pytest
from django.core.management import call_command
from django.test import Client
from hypothesis import HealthCheck, settings
from playwright.sync_api import expect

from players.models import Member, Token
from tests.helpers import PASSWORD, player

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

expect.set_options(timeout=20_000)  # Longer than the outbox waits between tries.

BROWSERS = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome", "google-chrome-stable")
CHROMIUM = next(filter(None, map(shutil.which, BROWSERS)), None)


@pytest.fixture(scope="session")
def browser_type_launch_args(browser_type_launch_args):
    if not CHROMIUM:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            "No Chromium on PATH or in $CHROMIUM for the browser tests"
        )
    return {**browser_type_launch_args, "executable_path": CHROMIUM}


def account(username, **fields):
    return Member.objects.create_user(username, password=PASSWORD, player=player(username.title()), **fields)


def client_of(member):
    client = Client()
    client.force_login(member, "django.contrib.auth.backends.ModelBackend")
    return client


# The cast: Olga organizes, Ann and Bo are members, and pytest-django's `client` is a visitor.


@pytest.fixture
def olga(db):
    return account("olga", is_superuser=True)


@pytest.fixture
def ann(db):
    return account("ann")


@pytest.fixture
def bo(db):
    return account("bo")


@pytest.fixture
def as_olga(olga):
    return client_of(olga)


@pytest.fixture
def as_ann(ann):
    return client_of(ann)


@pytest.fixture
def as_bo(bo):
    return client_of(bo)


@pytest.fixture
def site(live_server, transactional_db):
    """The address of a running site. The database is emptied only once the requests still under way have ended."""
    yield live_server.url
    with suppress(HTTPError):  # Connections are accepted in order, so after this one none is left unseen.
        urlopen(f"{live_server.url}/healthz").close()
    for thread in threading.enumerate():
        if "process_request_thread" in thread.name:
            thread.join(20)


@pytest.fixture
def browse(browser, site):
    """Opens a page, logged in as the given member. Script errors and policy violations fail the test."""
    contexts, problems = [], []

    def open_page(member=None, width=375, **options):
        context = browser.new_context(base_url=site, viewport={"width": width, "height": 740}, **options)
        context.set_default_timeout(20_000)
        contexts.append(context)
        if member:
            cookie = client_of(member).cookies["sessionid"].value
            context.add_cookies([{"name": "sessionid", "value": cookie, "url": site}])
        page = context.new_page()
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on("console", lambda line: "Content Security Policy" in line.text and problems.append(line.text))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not problems


@pytest.fixture
def run(db):
    """Runs a command, and returns what it printed."""

    def command(*arguments):
        out = io.StringIO()
        call_command(*map(str, arguments), stdout=out, stderr=io.StringIO())
        return out.getvalue()

    return command


@pytest.fixture
def load(run, tmp_path):
    """Imports files with this content."""

    def import_plays(*contents, options=""):
        paths = [tmp_path / f"file-{number}" for number in range(len(contents))]
        for path, content in zip(paths, contents):
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return run("import_plays", *paths, *options.split())

    return import_plays


@pytest.fixture(autouse=True)
def backup_folder(request, tmp_path):
    folder = request.getfixturevalue("settings").BACKUP_DIR = tmp_path / "backups"
    return folder


def api_of(member):
    client = Client(headers={"Authorization": f"Bearer {Token.issue(member, 'test')}"} if member else {})
    return lambda method, path, body=None, **headers: getattr(client, method)(
        f"/api/v1/{path}", body, headers=headers, **({} if method == "get" else {"content_type": "application/json"})
    )
