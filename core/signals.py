"""How an app tells those above it of a change. Each is sent under the write lock."""

from django.dispatch import Signal

bulk_changed = Signal()
"""`update()` or `bulk_create()` wrote the `rows`. `fields` are the names of those written, or None for all."""

merge_proposed = Signal()
"""The player or game `old` is to be merged into `kept`. A receiver returns a Phrase that says why not, or None."""

merge_previewed = Signal()
"""With the same arguments and no lock. A receiver returns a list of Phrases: what its `merged` would change."""

merged = Signal()
"""Each app gives its rows of `old` to `kept`, or deletes them."""

redacting = Signal()
"""Each app passes the texts that people write through the `redaction`. To list mentions, it is sent with no lock."""

anonymized = Signal()
"""Each app deletes whatever else would tell who the `player` is."""
