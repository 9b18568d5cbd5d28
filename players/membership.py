"""What organizers do to accounts."""

from django.contrib.auth.tokens import default_token_generator
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from core.changelog import log
from core.messages import Refusal, gettext_noop
from core.names import MAX_NAME, check_text
from core.roster import save_named
from core.writes import write_lock
from players.models import Member, Player


def link_player(member: Member, name: str, actor: Member | None) -> None:
    """Make the account that of the named player, who is added if new. An empty name leaves it with none."""
    with write_lock():
        check_text(name, MAX_NAME)
        player = (Player.find(name) or save_named(Player(name=name), actor)) if name else None
        if player and (owner := Member.objects.filter(player=player).exclude(pk=member.pk).first()):
            raise Refusal(
                gettext_noop("%(name)s has the account “%(username)s” already."),
                name=player.name,
                username=owner.username,
            )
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


def reset_path(member: Member) -> str:
    """Where the member can set a password. It works once, since the token depends on the old password."""
    return reverse(
        "reset", args=[urlsafe_base64_encode(str(member.pk).encode()), default_token_generator.make_token(member)]
    )


def _keep_an_organizer(leaving: Member) -> None:
    if list(Member.objects.organizers()[:2]) == [leaving]:
        raise Refusal(gettext_noop("This is the last organizer. Make someone else an organizer first."))
