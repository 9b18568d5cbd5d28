import logging
import re

_SECRET_PATH = re.compile(r"(/|%2F)(setup|join|wall|reset)(/|%2F)[^\s'\"]+")


class Formatter(logging.Formatter):
    """Keeps the tokens of secret links out of the log, whoever writes the line."""

    def format(self, record: logging.LogRecord) -> str:
        return _SECRET_PATH.sub(r"/\2/…", super().format(record))
