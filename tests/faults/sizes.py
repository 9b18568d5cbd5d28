import os

FULL = {"quick": False, "full": True}[os.environ.get("FAULTS") or "quick"]


def size(quick, full):
    return full if FULL else quick
