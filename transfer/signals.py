from typing import Any

from core.names import name_key
from transfer.models import Draft, Import


def forget_names(names: list[str], **_: Any) -> None:
    """Anonymizing drops the unfinished imports, whose files may hold the name, and file names that hold it."""
    Draft.objects.all().delete()
    for pk, title in Import.objects.values_list("pk", "title"):
        if any(name_key(name) in name_key(title) for name in names):
            Import.objects.filter(pk=pk).update(title="…")
