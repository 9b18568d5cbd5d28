"""Bad input to every address in the URLconf, and to every form that its pages show."""

import random
import re
from collections import Counter
from urllib.parse import quote, urlsplit

from django.urls import get_resolver

from tests.faults.bad_values import BAD
from tests.faults.clients import Client, assert_no_traceback, assert_ratings_right, fill, rows, value
from tests.faults.html_forms import Form, Page
from tests.faults.seed import GAMES, PLAYERS
from tests.faults.sizes import size
from tests.helpers import PASSWORD

TRIES = size(8, 100)
"""For each form, and a third as many for each address."""

SEATS = {f"seats-{n}-{name}": text for n in (0, 1) for name, text in (("player", PLAYERS[n]), ("score", str(n)))}
SENSIBLE = SEATS | {
    **dict.fromkeys(["password", "password1", "password2", "new_password1"], PASSWORD),
    **{"game": GAMES[0], "first_day": "2020-01-01", "last_day": "2020-01-03", "rating": "1200", "rematch": "1"},
    "accepted": "no_result solo too_few by_outcome disagree parts off_pad less_pad",
}
"""For inputs that start empty, so that one bad value gets past the checks of the others."""

ENDINGS = ("/delete/", "/discard/", "/confirm/")
"""Forms that take away what the others on their page need."""

UNLINKED = {(name, "2") for name in ("again", "game", "player", "team", "page", "turn", "offline", "q", "next")}
TABLES = {
    "sessions/": "matches_session",
    "changes/": "core_entry WHERE action = 'changed'",
    "players/": "players_player WHERE NOT anonymized AND id > 2",
    "games/details/": "matches_term",
    "games/": "matches_game",
    "seasons/": "ratings_season",
    "accounts/tokens/": "players_token",
    "manage/members/": "players_member WHERE is_active AND id > 1",
    "manage/import/draft/": "transfer_draft",
    "manage/import/": "transfer_import",
}
PLAYS = "session,played_at,game,player,score\n1,2021-03-04,Hive,Zed,30\n1,2021-03-04,Hive,Newcomer,{}\n"
ARGUMENT = re.compile(r"<(?:\w+:)?(\w+)>")


def routes(patterns=None, prefix=""):
    for each in patterns or get_resolver().url_patterns:
        route = prefix + str(each.pattern)
        if hasattr(each, "url_patterns"):
            yield from routes(each.url_patterns, route) if not each.namespace else ()  # The API has its own test.
        elif "<slug:step>" in route:
            yield from (
                route.replace("<slug:step>", step) for step in ("columns", "scope", "names", "repeats", "preview")
            )
        else:
            yield route


class Fuzzer:
    def __init__(self, site):
        self.site, self.rng = site, random.Random(5)
        self.statuses, self.failures, self.forms = Counter(), {}, set()

    def send(self, client, method, path, values=()):
        """Follows redirects, since a bad value that was stored breaks the page that shows it."""
        headers = {"HX-Request": "true"} if values and self.rng.random() < 0.2 else {}
        response = client.send(method, path, headers, **{"params" if method == "GET" else "data": values})
        self.statuses[response.status_code] += 1
        if response.status_code >= 500:
            self.failures.setdefault((method, re.sub("[0-9]+", "N", path)), [(k, v and v[:30]) for k, v in values])
        target = urlsplit(response.headers.get("Location", "")).path
        if target.startswith("/") and (method, path) != ("GET", target):
            return self.send(client, "GET", target)
        return response

    def address(self, client, route, arguments):
        """Returns whether the address opens. Its arguments are looked up anew, since what they name may go."""

        def path(**bad):
            return "/" + ARGUMENT.sub(lambda match: str((arguments() | bad)[match[1]]), route)

        response = self.send(client(), "GET", path())
        parameters = [(name, [None, text]) for name, text in sorted(self._page(client, response).parameters | UNLINKED)]
        self._form(client, Form("GET", path(), parameters), TRIES // 3)
        self._form(client, Form("POST", path(), parameters), 2)
        for name in ARGUMENT.findall(route):
            for bad in self.rng.sample(BAD, size(2, len(BAD))):
                self.send(client(), self.rng.choice(["GET", "POST"]), path(**{name: quote(bad, safe="")}))
        return response.status_code in (200, 400, 405) and ("/login/" in response.url) == ("/login/" in route)

    def _page(self, client, response):
        """Try the page's new forms. Each is also sent with good values, since some lead to a further form."""
        page = Page(urlsplit(response.url).path, response.text)
        for form in sorted(page.forms, key=lambda form: form.path.endswith(ENDINGS)):
            shape = tuple(re.sub("[0-9]+", "N", text) for text in (form.path, *dict(form.values)))
            if (shape := (form.method, frozenset(shape))) not in self.forms:
                self.forms.add(shape)
                self._form(client, form, TRIES if form.values else 1)
                answer = self.send(client(), form.method, form.path, self._spoil(form.values, 0))
                if urlsplit(answer.url).path == page.path:
                    self._page(client, answer)
        return page

    def _form(self, client, form, tries):
        for _ in range(tries):
            self.send(client(), form.method, form.path, self._spoil(form.values, self.rng.choice([1, 1, 2, 3])))

    def _spoil(self, inputs, count):
        """The usual values with `count` bad ones, and sometimes other choices that the form offers."""
        rng, values = self.rng, []
        fresh = dict.fromkeys(
            ["name", "label", "username", "claimed_name", "token", "ticket"], f"n{rng.getrandbits(32)}"
        )
        fresh["kept"] = rng.choice([PLAYERS[0], GAMES[0]])
        for name, options in inputs:
            usual = rng.choice(options or [""]) if rng.random() < 0.15 else next(iter(options), "")
            # A used token or a stale page would be turned away before the other values are looked at.
            usual = fresh[name] if name in ("token", "ticket") else "999999999" if name == "seen" else usual
            values.append((name, (SENSIBLE | fresh).get(name, "") if usual == "" else usual))
        # The logging form has dozens of spare seats, which must not take all the tries.
        kinds = sorted({re.sub("[0-9]+", "0", name) for name, _ in values if "-N-" not in name})
        for kind in rng.sample(kinds, min(len(kinds), count)):
            index = next(n for n, (name, _) in enumerate(values) if re.sub("[0-9]+", "0", name) == kind)
            values[index] = values[index][0], rng.choice([*BAD, None])
        return [(name, text) for name, text in values if text is not None and "-N-" not in name]

    def finish(self, report, **figures):
        report(**figures, forms=len(self.forms), requests=self.statuses.total(), statuses=dict(self.statuses))
        assert not self.failures, f"See {self.site.log}"
        assert_no_traceback(self.site)
        assert_ratings_right(self.site)


class Club:
    """Keeps something for each address to name, and the organizer logged in, whatever the forms do."""

    def __init__(self, site):
        self.site, self.olga = site, Client(site, **fill(site, 60, organizers=4)[0])
        self.stranger = Client(site)

    def visitor(self):
        if self.stranger.get("/accounts/").status_code != 302:  # They have joined or logged in.
            self.stranger = Client(self.site)
        return self.stranger

    def organizer(self):
        if self.olga.cookies["sessionid"] == '""':
            assert self.olga.post("/accounts/login/", {"username": "olga0", "password": PASSWORD}).is_redirect
        return self.olga

    def arguments(self, route):
        for kind, page in (("join", "invite"), ("wall", "display")):
            if route.startswith(kind):
                self.organizer().post(f"/manage/{page}/")
                token = value(self.site, f"SELECT token FROM players_link WHERE kind = '{kind}'")
                return lambda: {"token": token}
        if route.startswith("accounts/reset"):
            link = re.search("/reset/(.+)/(.+)/", self.site.run("reset_link", "olga1"))
            return lambda: {"uidb64": link[1], "token": link[2]}
        return lambda: {"fmt": "xlsx", "pk": "<id:pk>" in route and self._latest(route)}

    def _latest(self, route):
        prefix = next(prefix for prefix in TABLES if route.startswith(prefix))
        if not value(self.site, latest := f"SELECT MAX(id) FROM {TABLES[prefix]}"):
            self._make(prefix)
        return value(self.site, latest)

    def _make(self, prefix):
        olga = self.organizer()
        if prefix == "manage/import/":
            olga.post(f"{olga.upload(PLAYS.format(47))}confirm/")
        elif prefix == "manage/import/draft/":
            olga.upload(PLAYS.format(48))  # A correction of that one, so that every step has a form.
        elif prefix == "games/details/":
            olga.api("PUT", "sessions/1", olga.api("GET", "sessions/1").json() | {"variant": "Winter"})
        elif prefix == "changes/":
            olga.api("PUT", "sessions/1", olga.api("GET", "sessions/1").json() | {"notes": "Edited"})
        else:
            path = {"seasons/": "/seasons/new/", "accounts/tokens/": "/accounts/"}
            olga.post(path[prefix], SENSIBLE | {"name": "Spring", "label": "Phone", "min_sessions": 1})


def test_every_form_of_a_club(site, report):
    fuzzer, club = Fuzzer(site), Club(site)
    walked = [route for route in routes() if not route.startswith("setup/")]
    for route in walked:
        client = club.visitor if route.startswith(("join/", "accounts/login", "accounts/reset")) else club.organizer
        assert fuzzer.address(client, route, club.arguments(route)), route
    for route in walked:  # Again, now that the odd values that were accepted are all stored.
        arguments = club.arguments(route)()
        fuzzer.send(
            club.organizer(), "GET", "/" + ARGUMENT.sub(lambda match, known=arguments: str(known[match[1]]), route)
        )
    fuzzer.finish(report, addresses=len(walked))


def test_the_forms_of_a_new_site(site, report):
    fuzzer, token = Fuzzer(site), value(site, "SELECT token FROM players_link")

    def first_visitor():
        """A form that is accepted uses the link up, so it is put back."""
        rows(site, "UPDATE players_member SET is_superuser = FALSE")
        rows(site, f"INSERT INTO players_link (kind, token) VALUES ('setup', '{token}') ON CONFLICT DO NOTHING")
        return Client(site)

    for route in [route for route in routes() if route.startswith("setup/")]:
        assert fuzzer.address(first_visitor, route, lambda: {"token": token}), route
    fuzzer.finish(report)
