from django.forms import modelform_factory
from django.utils.translation import gettext_lazy as _

from players.models import Token

PASSWORD_HELP = _("At least 8 characters, and not a common password.")
TokenForm = modelform_factory(Token, fields=["label"])
