"""Filling in the logging form as a browser would."""

from html.parser import HTMLParser

from matches.models import Session
from tests.helpers import game, player


class _Inputs(HTMLParser):
    """The values that a page's logging form would submit untouched."""

    def __init__(self, html):
        super().__init__()
        self.values, self.inside, self.open = {}, False, None
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        if tag == "form":
            self.inside = attrs.get("id") == "log"
        elif not self.inside:
            pass
        elif tag in ("select", "textarea"):
            self.open = attrs["name"]
        elif tag == "option" and ("selected" in attrs or self.open not in self.values):
            self.values[self.open] = attrs["value"]
        elif tag == "input" and "name" in attrs and (attrs.get("type") != "checkbox" or "checked" in attrs):
            self.values[attrs["name"]] = attrs.get("value", "on" if "checked" in attrs else "")

    def handle_data(self, data):
        if self.inside and self.open == "notes":
            self.values["notes"] = data.removeprefix("\n").replace("\n", "\r\n")

    def handle_endtag(self, tag):
        if tag in ("select", "textarea"):
            self.open = None


def form_in(response):
    return {name: value for name, value in _Inputs(response.text).values.items() if "-N-" not in name}


def seat_values(seats):
    """`seats` maps each name to a score, or to a dict of a seat's inputs. Known players are assumed."""
    values = {}
    for number, (name, given) in enumerate(seats.items()):
        given = given if isinstance(given, dict) else {"score": given}
        if "role" not in given:
            given = {"player": name if "new" in given else player(name).name, **given}
        values |= {f"seats-{number}-{key}": value for key, value in given.items()}
    return values


def filled(client, seats, title="Azul", **fields):
    return form_in(client.get("/sessions/new/")) | {"game": game(title).name} | seat_values(seats) | fields


def log(client, seats, title="Azul", **fields):
    response = client.post("/sessions/new/", filled(client, seats, title, **fields))
    assert response.status_code == 302, response.context["form"].errors
    return Session.objects.get(pk=response.url.split("/")[2])


def opened(client, session):
    return form_in(client.get(f"/sessions/{session.pk}/edit/"))


def edit(client, session, seats=None, **fields):
    return client.post(f"/sessions/{session.pk}/edit/", opened(client, session) | seat_values(seats or {}) | fields)
