from argparse import ArgumentParser
from typing import Any

from core import commands
from players.models import Member, Token


class Command(commands.Command):
    help = "Print a new API token for a member."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")

    def handle(self, username: str, **options: Any) -> str:
        return Token.issue(Member.objects.named(username), "create_token")
