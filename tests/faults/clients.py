"""Talking to a running site, and looking into its database behind its back."""

import json
import sqlite3
from contextlib import closing

import psycopg
import requests

HANG = 60
"""Seconds without an answer that count as a hang."""

CUT_OFF = (requests.ConnectionError, requests.exceptions.ChunkedEncodingError)


class Client:
    """A browser and an API client in one. Given several sites, it sends each request to the next."""

    def __init__(self, *sites, token="", login=""):
        self.sites, self.token, self.sent = sites, token, 0
        self.cookies = {"csrftoken": "t" * 32, "sessionid": login}
        self.http = requests.Session()
        self.http.trust_env = False

    def send(self, method, path, headers=(), **options):
        assert path.startswith("/")
        self.sent += 1
        headers = {"X-CSRFToken": self.cookies["csrftoken"], **dict(headers)}
        url = self.sites[self.sent % len(self.sites)].url + path
        response = self.http.request(
            method, url, headers=headers, cookies=self.cookies, timeout=HANG, allow_redirects=False, **options
        )
        self.cookies |= (line.split(";")[0].split("=", 1) for line in response.raw.headers.getlist("Set-Cookie"))
        self.http.cookies.clear()
        return response

    def get(self, path, **options):
        return self.send("GET", path, **options)

    def post(self, path, data=None, **options):
        return self.send("POST", path, data=data, **options)

    def api(self, method, path, body=None, key=""):
        headers = {"Authorization": f"Bearer {self.token}", "Idempotency-Key": key}
        return self.send(method, f"/api/v1/{path}", headers, json=body)

    def upload(self, data):
        """Start an import. Returns the path that its steps are under, or None if the file is refused."""
        response = self.post("/manage/import/", files={"uploads": ("plays", data)})
        assert response.status_code < 500
        return response.headers["Location"].removesuffix("columns/") if response.is_redirect else None


def fill(site, sessions=200, organizers=1):
    """Give an empty site a club. Returns each organizer's keys, which are arguments for a Client."""
    code = f"from tests.faults.seed import seed; seed({sessions}, {organizers})"
    return json.loads(site.run("shell", "--verbosity=0", "--command", code))


def rows(site, sql):
    url = site.database_url
    with closing(psycopg.connect(url) if url else sqlite3.connect(site.folder / "club.sqlite3")) as database, database:
        cursor = database.execute(sql)
        return cursor.fetchall() if cursor.description else []


def value(site, sql):
    return rows(site, sql)[0][0]


def assert_ratings_right(site):
    assert "equal a replay" in site.run("check_ratings")


def assert_no_traceback(site):
    log = site.log.read_text()
    assert "Traceback" not in log, log[log.find("Traceback") - 300 :][:6000]
