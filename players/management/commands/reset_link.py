from core.models import Club
from players.commands import MemberCommand
from players.membership import reset_path
from players.models import Member


class Command(MemberCommand):
    help = "Print a one-time link on which a member can set a new password."

    def answer(self, member: Member) -> str:
        return (Club.objects.load().public_address or "http://127.0.0.1:8000") + reset_path(member)
