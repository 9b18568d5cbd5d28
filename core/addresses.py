"""The club's public address."""

import re

from core.phrases import Refusal, gettext_noop

_ADDRESS = re.compile(r"https?://([a-z0-9.-]+|\[[0-9a-f:]+\])(:[0-9]{1,5})?")


def clean_address(text: str) -> str:
    address = text.strip().lower().rstrip("/")
    if address and not _ADDRESS.fullmatch(address):
        raise Refusal(
            gettext_noop("An address looks like https://club.example.org or http://192.168.1.20:8000, with no path."),
            "address",
        )
    return address
