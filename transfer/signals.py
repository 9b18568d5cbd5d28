from typing import Any

from django.dispatch import receiver

from core.names import name_key
from core.signals import anonymized
from transfer.models import Draft, Import


@receiver(anonymized)
def forget_names(names: set[str], **_: Any) -> None:
    """Anonymizing drops the unfinished imports, whose files may hold the name, and file names that hold it."""
    Draft.objects.all().delete()
    for pk, title in Import.objects.values_list("pk", "title"):
        if any(name_key(name) in name_key(title) for name in names):
            Import.objects.filter(pk=pk).update(title="…")
