"""The forms and links of a page."""

from dataclasses import dataclass, field
from html.parser import HTMLParser
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Form:
    method: str
    path: str
    values: list = field(default_factory=list)  # (name, what it may hold), the usual value first.


class Page(HTMLParser):
    """`forms` has one form for each place that a form's values can go, and `parameters` those of the links."""

    def __init__(self, path, html):
        super().__init__()
        self.path, self.forms, self.parameters = path, [], set()
        self.form, self.options = Form("GET", path), []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        name, value = attrs.get("name"), attrs.get("value") or ""
        if tag == "form":
            self.form = Form(attrs.get("method", "get").upper(), urlsplit(attrs.get("action", "")).path or self.path)
            self.forms.append(self.form)
        elif tag == "a":
            self.parameters |= set(parse_qsl(urlsplit(attrs.get("href", "")).query))
        elif tag == "datalist":
            self.options = []
        elif tag == "option":
            self.options.insert(0 if "selected" in attrs else len(self.options), value)
        elif tag in ("input", "select", "textarea", "button") and name and name != "csrfmiddlewaretoken":
            self.options = [] if tag == "select" else [value]
            if attrs.get("type") in ("checkbox", "radio") or tag == "button":
                self.options = [value or "on", None][:: 1 if "checked" in attrs else -1]
            self.form.values.append((name, self.options))
        if target := attrs.get("formaction") or attrs.get("hx-post"):
            self.forms.append(Form("POST", target, self.form.values))
