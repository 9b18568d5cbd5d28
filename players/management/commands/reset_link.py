from argparse import ArgumentParser
from typing import Any

from core import commands, serving
from core.models import Club
from players.membership import reset_path
from players.models import Member


class Command(commands.Command):
    help = "Print a one-time link on which a member can set a new password."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")

    def handle(self, username: str, **options: Any) -> str:
        address = Club.objects.load().public_address or serving.last_address()
        return address + reset_path(Member.objects.named(username))
