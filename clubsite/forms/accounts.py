from typing import Any

from django import forms
from django.contrib.auth.forms import BaseUserCreationForm, UsernameField
from django.forms import modelform_factory
from django.utils.translation import gettext_lazy as _

from clubsite.forms.club import ClubForm
from clubsite.forms.fields import checked
from core.names import MAX_NAME, check_name, tidy
from players.membership import check_username
from players.models import Member, Token

PASSWORD_HELP = _("At least 8 characters, and not a common password.")
TokenForm = modelform_factory(Token, fields=["label"])


class NewClubForm(ClubForm):
    class Meta(ClubForm.Meta):
        fields = ["name", "time_zone", "language"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, initial={"name": ""}, **kwargs)
        self.fields["time_zone"].widget.attrs["data-guess-zone"] = not self.is_bound


class NewMemberForm(BaseUserCreationForm):
    claimed_name = forms.CharField(
        label=_("Your name as a player"),
        max_length=MAX_NAME,
        help_text=_("If you have played here before, type the name that the club knows you by."),
    )

    class Meta:
        model = Member
        fields = ["claimed_name", "username"]
        field_classes = {"username": UsernameField}  # It measures the name in the normal form in which it is stored.
        help_texts = {"username": _("What you log in with. Letters and digits, no spaces.")}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["password1"].help_text = PASSWORD_HELP
        self.fields["username"].widget.attrs.update(autofocus=False, autocapitalize="none", autocomplete="username")

    def clean_claimed_name(self) -> str:
        if name := tidy(self.cleaned_data["claimed_name"]):
            checked(check_name, name)
        return name

    def clean_username(self) -> str:
        checked(check_username, self.cleaned_data["username"])
        return self.cleaned_data["username"]

    def validate_unique(self) -> None:
        """`check_username` has done that. The username of a declined newcomer is free again."""


class FirstOrganizerForm(NewMemberForm):
    claimed_name = forms.CharField(
        label=_("Your name as a player"),
        max_length=MAX_NAME,
        required=False,
        help_text=_("Leave it empty if you do not play."),
    )
