"""A play file from BG Stats, and the link by which its values reach the logging form."""

from collections.abc import Mapping

from django import forms
from django.core import signing
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from clubsite.forms.session_form import as_typed
from matches.pads import pad_of
from transfer.shared_plays import SharedPlay

SALT = "play file"


class PlayFileForm(forms.Form):
    # With `accept`, iOS would grey out a type that it does not know.
    file = forms.FileField(
        label=_("Play file"), help_text=_("In BG Stats, open a play and share it as a .bgsplay file.")
    )


def form_address(play: SharedPlay) -> str:
    values = as_typed(play.record, play.game.name, play.names)
    values["played_at"] = f"{timezone.localtime(play.record.played_at):%Y-%m-%dT%H:%M}"
    if play.game.pk < 0:
        values |= {"game_kind": play.game.kind, "game_scoring": play.game.scoring}
    if not play.game.has_pad and (pad := pad_of([play.record])):
        values |= {"pad": pad["pad"], "pad_rounds": "on" * pad["pad_rounds"], "pad_changed": "on"}
    return reverse("new_session", query={"file": signing.Signer(salt=SALT).sign_object(values, compress=True)})


def from_file(query: Mapping[str, object]) -> dict[str, str] | None:
    try:
        return signing.Signer(salt=SALT).unsign_object(str(query.get("file", "")))
    except signing.BadSignature:
        return None
