"""What anonymizing means for imports."""

from typing import Any

from django.dispatch import receiver

from core.messages import gettext_noop
from core.redaction import Redaction
from core.signals import anonymized, redacting
from transfer.models import Draft, Import


@receiver(redacting)
def revise_titles(redaction: Redaction, **_: Any) -> None:
    redaction.revise_column(gettext_noop("Name of an imported file"), Import.objects.all(), "title")


@receiver(anonymized)
def discard_drafts(**_: Any) -> None:
    """The files of an unfinished import may hold the name."""
    Draft.objects.all().delete()
