"""How accounts begin, and what organizers do to them."""

from datetime import timedelta

from django.contrib.auth.tokens import default_token_generator
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from core.changelog import log, save_logged
from core.messages import Refusal, gettext_noop
from core.models import Club
from core.names import MAX_NAME, check_text, name_key
from core.roster import save_named
from core.writes import write_lock
from players.models import Link, Member, Player

MAX_WAITING = 200
LIFETIMES = {Link.JOIN: timedelta(days=7), Link.WALL: None}


def found_club(club: Club, founder: Member) -> None:
    """Store the club's first settings and its first organizer, and use up the first-run link."""
    with write_lock():
        name, founder.claimed_name, founder.is_superuser = founder.claimed_name, "", True
        founder.save()
        link_player(founder, name, founder)
        save_logged(club, founder)
        Link.objects.filter(kind=Link.SETUP).delete()


def ask_to_join(member: Member) -> None:
    with write_lock():
        if Member.objects.filter(key=name_key(member.username)).exists():
            raise Refusal(gettext_noop("This username is taken."), "username")
        if Member.objects.filter(approved=False).count() >= MAX_WAITING:
            raise Refusal(gettext_noop("Too many people are waiting for approval. Please tell an organizer."))
        member.approved = False
        member.save()


def link_player(member: Member, name: str, actor: Member | None) -> None:
    """Make the account that of the named player, who is added if new. An empty name leaves it with none."""
    with write_lock():
        check_text(name, MAX_NAME)
        player = (Player.find(name) or save_named(Player(name=name), actor)) if name else None
        if player and (owner := Member.objects.filter(player=player).exclude(pk=member.pk).first()):
            text = gettext_noop("%(name)s has the account “%(username)s” already.")
            raise Refusal(text, name=player.name, username=owner.username)
        if member.player != player:
            member.player = player
            member.save(update_fields=["player"])
            log(actor, "member", member.pk, "linked", after={"player": member.player_id})


def approve(member: Member, name: str, actor: Member) -> None:
    with write_lock():
        link_player(member, name, actor)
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
    """End an account's logins and tokens. Its row stays, so that the change log can still say who did what."""
    with write_lock():
        _keep_an_organizer(member)
        if not member.approved:
            member.delete()
            return
        log(actor, "member", member.pk, "removed", {"player": member.player_id})
        member.is_active = member.is_superuser = False
        member.player = None
        member.set_unusable_password()
        member.save()
        member.tokens.all().delete()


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
