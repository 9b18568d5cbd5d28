from players.commands import MemberCommand
from players.models import Member, Token


class Command(MemberCommand):
    help = "Print a new API token for a member."

    def answer(self, member: Member) -> str:
        return Token.issue(member, "create_token")
