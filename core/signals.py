"""How an app tells those above it of a change. Each is sent under the write lock."""

from django.dispatch import Signal

bulk_changed = Signal()
"""`update()` or `bulk_create()` wrote the `rows`. `fields` are the names of those written, or None for all."""
