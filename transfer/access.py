"""Who can get in after a restore. A backup's accounts, passwords, tokens and links may have been revoked since."""

from datetime import datetime

from django.db.models import Max
from django.utils import timezone

from core.models import Club, Entry
from players import membership
from players.models import Link, Member, Token


class Access:
    """As the backup has it. One is made before the club's tables are replaced, and imposed after."""

    def impose(self) -> bool:
        """Returns whether the backup was overruled."""
        return False


class LostAccess(Access):
    """For a club that can no longer be read: any token or link may have been revoked, so all of them are."""

    def impose(self) -> bool:
        _revoke_all()
        Member.objects.update(last_login=timezone.now())  # That ends their password links.
        return True


class PresentAccess(Access):
    """As the club has it now, unless the backup is of another club, or of a later day in this one's life."""

    def __init__(self) -> None:
        self.members = {_identity(member): member for member in Member.objects.all()}
        self.tokens, self.links = list(Token.objects.all()), list(Link.objects.all())
        self.public, self.last_change = Club.objects.load().public, _last_change()

    def impose(self) -> bool:
        known = [member for member in Member.objects.all() if _identity(member) in self.members]
        if not known or _last_change() > self.last_change:
            return False
        for member in known:
            self._update(member, self.members[_identity(member)])
        _revoke_all()
        active = {member.pk for member in known if member.is_member}
        Token.objects.bulk_create(token for token in self.tokens if token.member_id in active)
        Link.objects.bulk_create(self.links)
        if not self.public:
            Club.objects.update(public=False)
        return True

    @staticmethod
    def _update(member: Member, present: Member) -> None:
        """One whom the backup has as waiting or removed stays so, since it links them to no player."""
        member.password, member.last_login = present.password, present.last_login
        member.is_superuser = member.is_member and present.is_organizer
        member.save()
        if member.is_member and not present.is_active:
            membership.remove(member, None)


def _revoke_all() -> None:
    Token.objects.all().delete()
    Link.objects.all().delete()


def _identity(member: Member) -> tuple[int, datetime]:
    """Another club can have the same ids and usernames, but not made in the same microsecond."""
    return member.pk, member.date_joined


def _last_change() -> float:
    """By people. What a restore itself logs must not make the state that it brought back look new."""
    latest = Entry.objects.exclude(subject="backup").exclude(subject="member", actor=None).aggregate(at=Max("at"))["at"]
    return latest.timestamp() if latest else 0
