import io
from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.test import Client

from core.models import Club
from players.membership import reset_path
from players.models import Link, Member, Token
from tests.clubsite.forms import press, told
from tests.helpers import PASSWORD, anonymize, play, player

NEW = {"username": "cy", "claimed_name": "Cy", "password1": PASSWORD, "password2": PASSWORD}


def log_in(username, password=PASSWORD, **extra):
    return Client().post("/accounts/login/", {"username": username, "password": password}, **extra).status_code


def test_the_setup_link_makes_one_organizer_once(client, db):
    address = Link.issue(Link.SETUP).get_absolute_url()
    assert client.get("/setup/guess/").status_code == 404
    client.post(address, NEW | {"name": "Meeples", "time_zone": "Asia/Tokyo", "language": "en"})
    assert (Club.objects.get().name, Club.objects.get().time_zone) == ("Meeples", "Asia/Tokyo")
    assert Member.objects.organizers().get().player.name == "Cy"
    assert "The table is set" in client.get("/").text
    assert Client().get(address).status_code == 404


@pytest.mark.parametrize("known", [True, False])
def test_a_newcomer_sees_nothing_until_approved(client, as_olga, known):
    play({"Cy" if known else "Dee": 1, "Bo": 0})
    client.post(Link.issue(Link.JOIN).get_absolute_url(), NEW)
    assert client.get("/leaderboard/").status_code == 403
    assert "waiting for approval" in as_olga.get("/").text
    press(as_olga, "/manage/members/", "Approve")
    assert client.get("/leaderboard/").status_code == 200
    assert Member.objects.get(username="cy").player.scores.count() == known


def test_a_join_link_uses_the_public_address_and_expires(client, as_olga):
    Club.objects.create(pk=1, address="https://club.example")
    as_olga.post("/manage/invite/")
    link = Link.objects.get()
    assert f"https://club.example/join/{link.token}/" in as_olga.get("/manage/invite/").text
    assert client.get(link.get_absolute_url()).status_code == 200
    Link.objects.update(expires_at=link.expires_at - timedelta(days=8))
    assert "This invitation has expired" in client.get(link.get_absolute_url()).text


def test_nobody_can_take_a_player_or_username_that_has_an_account(client, as_olga, ann):
    address = Link.issue(Link.JOIN).get_absolute_url()
    assert "taken" in client.post(address, NEW | {"username": "ANN"}).text
    assert "at most 150" in client.post(address, NEW | {"username": "\ufb03" * 100}).text
    client.post(address, NEW | {"claimed_name": "Ann"})
    newcomer = Member.objects.get(username="cy")
    page = as_olga.post(f"/manage/members/{newcomer.pk}/", {"action": "approve", "player": "Ann"}, follow=True)
    assert "has the account" in page.text
    assert player("Ann").member == ann


@pytest.mark.parametrize("action", ["remove", "demote"])
def test_the_last_organizer_stays(as_olga, olga, action):
    assert "last organizer" in as_olga.post(f"/manage/members/{olga.pk}/", {"action": action}, follow=True).text
    assert Member.objects.organizers().get() == olga


def test_removing_a_member_ends_their_logins_and_tokens(as_olga, as_ann, ann):
    secret = Token.issue(ann, "bot")
    as_olga.post(f"/manage/members/{ann.pk}/", {"action": "remove"})
    assert as_ann.get("/sessions/new/").status_code == 302
    assert Token.owner(secret) is None
    assert log_in("ann") == 200


def test_a_reset_link_works_once_even_when_locked_out(client, ann):
    assert [log_in("ann", "wrong") for _ in range(8)][-1] == 429
    out = io.StringIO()
    call_command("reset_link", "Ann", stdout=out)
    path = out.getvalue().strip().removeprefix("http://127.0.0.1:8000")
    client.post(client.get(path).url, {"new_password1": "another one 7", "new_password2": "another one 7"})
    assert client.get("/sessions/new/").status_code == 200
    assert "no longer works" in Client().get(path).text
    with pytest.raises(CommandError, match="no account"):
        call_command("reset_link", "nobody")


def test_failed_logins_lock_one_username_at_one_address(ann, bo):
    assert log_in("ANN") == 302
    for attempt in range(8):
        log_in(["ann", "Ann"][attempt % 2], "wrong")
    assert (log_in("ann"), log_in("bo"), log_in("ann", REMOTE_ADDR="127.0.0.2")) == (429, 302, 302)


def test_a_token_is_shown_once_and_can_be_revoked(as_ann, ann):
    secret = as_ann.post("/accounts/", {"label": "Chat bot"}).context["secret"]
    assert Token.owner(secret) == ann
    assert secret not in as_ann.get("/accounts/").text + str(list(Token.objects.values()))
    as_ann.post(f"/accounts/tokens/{Token.objects.get().pk}/revoke/")
    assert Token.owner(secret) is None


@pytest.mark.parametrize("address", ["club.example", "https://club.example/path", "http://[2001:db8:1]:8000"])
def test_a_mistyped_public_address_is_refused(as_olga, address):
    assert "An address looks like" in as_olga.post("/manage/club/", {"address": address}).text


def test_only_the_clubs_own_addresses_are_served(client, db):
    Club.objects.create(pk=1, address="https://club.example")
    hosts = ["club.example", "localhost:8000", "127.0.0.2", "other.example"]
    assert [client.get("/", headers={"Host": host}).status_code for host in hosts] == [200, 200, 200, 400]


def ask_to_join(**fields):
    return press(Client(), Link.issue(Link.JOIN).get_absolute_url(), "Ask to join", **NEW | fields)


def test_a_newcomer_to_a_public_club_is_told_to_wait(db):
    Club.objects.create(pk=1, public=True)
    assert "An organizer needs to approve you." in ask_to_join().text


def test_declining_on_a_stale_page_does_not_remove_a_member(as_olga):
    ask_to_join()
    stale = as_olga.get("/manage/members/")
    press(as_olga, "/manage/members/", "Approve")
    assert "Cy is approved already." in told(press(as_olga, stale, "Decline"))
    assert Member.objects.get(username="cy").is_member


def test_a_declined_newcomer_can_be_restored_or_ask_again(as_olga):
    ask_to_join()
    press(as_olga, press(as_olga, "/manage/members/", "Decline"), "Restore")
    assert Member.objects.waiting().get().claimed_name == "Cy"
    press(as_olga, "/manage/members/", "Decline")
    assert "Almost in" in ask_to_join(claimed_name="Cyrus").text
    assert Member.objects.get(username="cy").claimed_name == "Cyrus"


def test_a_removed_member_is_restored_with_their_password_and_player_but_no_old_login(as_olga, as_ann, ann):
    Member.objects.update(last_login=None)
    link = reset_path(Member.objects.get(pk=ann.pk))
    listed = press(as_olga, f"/manage/members/{ann.pk}/", "Remove")
    assert "no longer works" in Client().get(link).text
    press(as_olga, listed, "Restore")
    assert (log_in("ann"), player("Ann").member) == (302, ann)
    assert as_ann.get("/sessions/new/").status_code == 302


def test_an_anonymized_account_cannot_be_restored(as_olga, ann):
    anonymize("Ann")
    assert not as_olga.get("/manage/members/").context["removed"]
    assert as_olga.post(f"/manage/members/{ann.pk}/", {"action": "restore"}).status_code == 404


def test_a_newcomer_with_somebodys_old_name_does_not_get_their_results(as_olga):
    press(as_olga, f"/players/{player('Sam').pk}/edit/", "Save", name="Samuel")
    ask_to_join(claimed_name="Sam")
    page = as_olga.get("/manage/members/")
    assert ('value="Sam"' in page.text, "an old name of Samuel" in page.text) == (True, True)
    press(as_olga, page, "Approve")
    assert Member.objects.get(username="cy").player.name == "Sam"


def test_a_mistyped_player_is_asked_about(as_olga, ann):
    asked = press(as_olga, f"/manage/members/{ann.pk}/", "Save", player="Anm")
    assert ("Did you mean Ann?" in told(asked), player("Ann").member) == (True, ann)
    press(as_olga, asked, "Save", new="Anm")
    assert Member.objects.get(pk=ann.pk).player.name == "Anm"


def test_a_reset_link_that_works_on_this_computer_only_says_so(as_olga, ann):
    page = as_olga.post(f"/manage/members/{ann.pk}/", {"action": "reset"}, headers={"Host": "127.0.0.1:8000"})
    assert "works on this computer only" in page.text


def test_a_claim_on_a_player_who_has_an_account_is_pointed_out(as_olga, ann):
    ask_to_join(claimed_name="Ann")
    assert "Ann has the account “ann” already." in as_olga.get("/manage/members/").text


def test_a_restored_account_whose_player_is_taken_says_so(as_olga, ann, bo):
    press(as_olga, f"/manage/members/{ann.pk}/", "Remove")
    listed = press(as_olga, f"/manage/members/{bo.pk}/", "Save", player="Ann")
    assert told(press(as_olga, listed, "Restore")) == "“ann” now has no player."


def test_logging_in_on_a_second_tab_leads_home(ann):
    client = Client(enforce_csrf_checks=True)
    for tab in [client.get("/accounts/login/") for _ in range(2)]:
        assert press(client, tab, "Log in", username="ann", password=PASSWORD).redirect_chain == [("/", 302)]


def test_approving_does_not_hand_over_a_player_who_was_added_since_the_page_opened(as_olga):
    ask_to_join()
    stale = as_olga.get("/manage/members/")
    press(as_olga, "/players/new/", "Save", name="Cy")
    assert "Player: Cy, added" in told(press(as_olga, stale, "Approve"))
    assert Member.objects.waiting().exists()
