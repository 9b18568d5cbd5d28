"""How accounts begin, and what organizers do to them."""

from datetime import timedelta

from django.contrib.auth import SESSION_KEY
from django.contrib.auth.tokens import default_token_generator
from django.contrib.sessions.models import Session as Login
from django.urls import reverse
from django.utils import timezone
from django.utils.http import urlsafe_base64_encode

from core.changelog import log, save_logged
from core.messages import Refusal, gettext_noop
from core.models import Club, Entry
from core.names import check_name, name_key
from core.roster import save_named, unknown_name
from core.writes import write_lock
from players.models import Link, Member, Player

MAX_WAITING = 200
LIFETIMES = {Link.JOIN: timedelta(days=7), Link.WALL: None}


def found_club(club: Club, founder: Member) -> None:
    """Store the club's first settings and its first organizer, and use up the first-run link."""
    with write_lock():
        name, founder.claimed_name, founder.is_superuser = founder.claimed_name, "", True
        founder.save()
        link_player(founder, player_called(name, founder, new=True), founder)
        save_logged(club, founder)
        Link.objects.filter(kind=Link.SETUP).delete()


def check_username(username: str) -> None:
    if Member.objects.filter(key=name_key(username)).exclude(approved=False, is_active=False).exists():
        raise Refusal(gettext_noop("This username is taken."), "username")


def ask_to_join(member: Member) -> None:
    with write_lock():
        check_username(member.username)
        if Member.objects.waiting().count() >= MAX_WAITING:
            raise Refusal(gettext_noop("Too many people are waiting for approval. Please tell an organizer."))
        Member.objects.filter(key=name_key(member.username)).delete()  # A request that was declined.
        member.approved = False
        member.save()


def player_called(name: str, actor: Member | None, new: bool = False) -> Player | None:
    """The player who has exactly this name, added if `new`. An old name will not do: a newcomer may have it now."""
    if not name:
        return None
    check_name(name, "player")
    if player := Player.objects.filter(key=name_key(name)).first():
        return player
    if not new:
        raise unknown_name(Player, name, "new")
    return save_named(Player(name=name), actor)


def link_player(member: Member, player: Player | None, actor: Member | None) -> None:
    with write_lock():
        if player and (owner := Member.objects.filter(player=player).exclude(pk=member.pk).first()):
            text = gettext_noop("%(name)s has the account “%(username)s” already.")
            raise Refusal(text, name=player.name, username=owner.username)
        if member.player != player:
            member.player = player
            member.save(update_fields=["player"])
            log(actor, "member", member.pk, "linked", after={"player": member.player_id})


def approve(member: Member, player: Player | None, actor: Member) -> None:
    with write_lock():
        link_player(member, player, actor)
        member.approved, member.claimed_name = True, ""
        member.save(update_fields=["approved", "claimed_name"])
        log(actor, "member", member.pk, "approved")


def set_organizer(member: Member, organizer: bool, actor: Member | None) -> None:
    with write_lock():
        if not organizer:
            _keep_an_organizer(member)
        member.is_superuser = organizer
        member.save(update_fields=["is_superuser"])
        log(actor, "member", member.pk, "promoted" if organizer else "demoted")


def remove(member: Member, actor: Member | None) -> None:
    """End an account, or decline a newcomer. The row stays, for the change log and so that it can be restored."""
    with write_lock():
        _keep_an_organizer(member)
        had = {"player": member.player_id, "organizer": member.is_superuser}
        log(actor, "member", member.pk, "removed" if member.approved else "declined", had)
        member.is_active = member.is_superuser = False
        member.player, member.last_login = None, timezone.now()  # That ends their password links.
        member.save()
        member.tokens.all().delete()


def restore(member: Member, actor: Member) -> None:
    """Undo `remove`, but for logins and tokens. Their player stays with whoever has been given it since."""
    with write_lock():
        removal = Entry.objects.about("member", member.pk).filter(action="removed").first()
        had = removal.before if removal else {}
        member.is_active, member.is_superuser = True, had.get("organizer", False)
        member.player = Player.objects.filter(pk=had.get("player") or 0, member=None, anonymized=False).first()
        member.save()
        logins = [each.pk for each in Login.objects.all() if each.get_decoded().get(SESSION_KEY) == str(member.pk)]
        Login.objects.filter(pk__in=logins).delete()  # Or they would work again.
        log(actor, "member", member.pk, "restored", after={"player": member.player_id})


def renew_link(kind: str, wanted: bool, actor: Member) -> None:
    """Revoke the join link or the wall's, and issue a new one if it is wanted."""
    with write_lock():
        Link.objects.filter(kind=kind).delete()
        if wanted:
            Link.issue(kind, LIFETIMES[kind])
        log(actor, f"{kind}_link", None, "issued" if wanted else "revoked")


def reset_path(member: Member) -> str:
    """Where the member can set a password. It works once, since the token depends on the old password."""
    who = urlsafe_base64_encode(str(member.pk).encode())
    return reverse("reset", args=[who, default_token_generator.make_token(member)])


def _keep_an_organizer(leaving: Member) -> None:
    if list(Member.objects.organizers()[:2]) == [leaving]:
        raise Refusal(gettext_noop("This is the last organizer. Make someone else an organizer first."))
