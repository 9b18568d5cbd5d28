from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.conf import settings
from django.utils.translation import gettext_lazy as _

from clubsite.environment import clean_address
from clubsite.forms.fields import ChoiceField, checked
from core.models import Club


@cache
def _zones() -> list[tuple[str, str]]:
    return [(name, name.replace("_", " ")) for name in sorted(available_timezones() - {"localtime", "Factory"})]


class ClubForm(forms.ModelForm):
    time_zone = ChoiceField(label=_("Time zone"), choices=_zones, help_text=_("It decides which day a session is on."))
    language = ChoiceField(label=_("Default language"), choices=settings.LANGUAGES)

    class Meta:
        model = Club
        fields = ["name", "time_zone", "language", "address", "public", "min_sessions", "inactive_days"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if settings.CLUB_URL and "address" in self.fields:
            address = self.fields["address"]
            address.disabled = True
            address.help_text = _("The server sets it, in CLUB_URL: %(url)s") % {"url": settings.CLUB_URL}

    def clean_address(self) -> str:
        return checked(clean_address, self.cleaned_data["address"])
