"""Filling in forms as a browser would."""

from dataclasses import dataclass, field
from html.parser import HTMLParser

from matches.models import Session
from tests.helpers import game, player


@dataclass
class Form:
    attrs: dict
    values: dict = field(default_factory=dict)  # What it would submit untouched. Several boxes of one name give a list.
    buttons: dict = field(default_factory=dict)  # By its text: where each sends the form, and what it adds.
    folded: set = field(default_factory=set)  # The buttons that show only once their question has been opened.

    def send(self, client, button=None, follow=False, **typed):
        path, own = self.buttons[button or next(iter(self.buttons))]
        return client.post(path, self.values | own | typed, follow=follow)


class _Forms(HTMLParser):
    def __init__(self, response):
        super().__init__()
        self.forms, self.form, self.open, self.path = [], None, None, response.request["PATH_INFO"]
        self.confirming = False
        self.feed(response.text)

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        self.confirming |= tag == "details" and "open" not in attrs
        if tag == "form" and attrs.get("method") == "post":
            self.forms.append(form := Form(attrs))
            self.form = form
        elif not self.form:
            pass
        elif tag in ("select", "textarea", "button"):
            self.open = tag, attrs
        elif tag == "option" and self.open and ("selected" in attrs or self.open[1]["name"] not in self.form.values):
            self.form.values[self.open[1]["name"]] = attrs["value"]
        elif tag == "input" and "name" in attrs and (attrs.get("type") != "checkbox" or "checked" in attrs):
            name, value = attrs["name"], attrs.get("value", "on" if "checked" in attrs else "")
            if name in self.form.values and "checked" in attrs:
                earlier = self.form.values[name]
                value = [*earlier, value] if isinstance(earlier, list) else [earlier, value]
            self.form.values[name] = value

    def handle_data(self, data):
        tag, attrs = self.open or ("", {})
        if tag == "textarea":
            self.form.values[attrs["name"]] = data.removeprefix("\n").replace("\n", "\r\n")
        elif tag == "button" and attrs.get("type") != "button":
            self.form.folded |= {data.strip()} if self.confirming else set()
            own = {attrs["name"]: attrs.get("value", "")} if "name" in attrs else {}
            self.form.buttons[data.strip()] = attrs.get("formaction") or self.form.attrs.get("action") or self.path, own

    def handle_endtag(self, tag):
        self.confirming &= tag != "details"
        if tag in ("select", "textarea", "button"):
            self.open = None
        elif tag == "form":
            self.form = None


def forms_of(response):
    """The forms that post."""
    return _Forms(response).forms


def form_with(response, button):
    return next(form for form in forms_of(response) if button in form.buttons)


def press(client, page, button, **typed):
    """Fill in the form that has this button, on a page or at an address, and follow where it leads."""
    page = client.get(page) if isinstance(page, str) else page
    return form_with(page, button).send(client, button, follow=True, **typed)


def told(response):
    """The messages on a page."""
    return " ".join(map(str, response.context["messages"]))


def form_in(response):
    """The logging form's values."""
    [values] = [form.values for form in forms_of(response) if form.attrs.get("id") == "log"]
    return {name: value for name, value in values.items() if "-N-" not in name}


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
