"""How an app tells those above it of a change. Each is sent under the write lock."""

from django.dispatch import Signal

bulk_changed = Signal()
"""`update()` or `bulk_create()` wrote the `rows`. `fields` are the names of those written, or None for all."""

merge_proposed = Signal()
"""The player or game `old` is to be merged into `kept`. A receiver returns a Phrase that says why not, or None."""

merged = Signal()
"""Each app gives its rows of `old` to `kept`, or deletes them."""

anonymized = Signal()
"""Each app takes the `names` of the `player` out of what it stores."""
