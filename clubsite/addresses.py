"""The club's public address."""

import re
from urllib.parse import urlsplit

from core.messages import Refusal, gettext_noop

_ADDRESS = re.compile(r"https?://([a-z0-9.-]+|\[[0-9a-f:]+\])(:[0-9]{1,5})?")


def clean_address(text: str) -> str:
    address = text.strip().lower().rstrip("/")
    try:
        well_formed = _ADDRESS.fullmatch(address) and urlsplit(address).port != 0
    except ValueError:
        well_formed = False
    if address and not well_formed:
        raise Refusal(
            gettext_noop("An address looks like https://club.example.org or http://192.168.1.20:8000, with no path."),
            "address",
        )
    return address
