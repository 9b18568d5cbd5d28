from abc import ABC, abstractmethod
from typing import Any

from django.core.management.base import CommandError, CommandParser

from core import commands
from core.names import name_key
from players.models import Member


class MemberCommand(commands.Command, ABC):
    """A command that takes a username and prints one line."""

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username")

    def handle(self, username: str, **options: Any) -> str:
        member = Member.objects.filter(key=name_key(username), is_active=True).first()
        if member is None:
            organizers = ", ".join(Member.objects.organizers().values_list("username", flat=True)) or "none yet"
            raise CommandError(f"There is no account “{username}”. The organizers are: {organizers}.")
        return self.answer(member)

    @abstractmethod
    def answer(self, member: Member) -> str: ...
