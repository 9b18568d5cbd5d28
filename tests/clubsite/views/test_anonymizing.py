from datetime import date

import pytest
from django.core import serializers

from core.models import Alias, Club, Entry
from matches.models import Game, Score, Session
from players import membership
from players.models import Member, Player, Token
from ratings import seasons
from ratings.models import Rules, Season
from tests.clubsite.forms import edit, log, opened, press
from tests.conftest import account, client_of
from tests.helpers import MONDAY, anonymize, game, play, player, stored_ratings

pytestmark = pytest.mark.django_db(transaction=True)


def test_anonymizing_leaves_no_trace_of_the_name_and_keeps_the_ratings(as_olga):
    member = account("quimby")
    theirs, person = client_of(member), member.player
    Token.issue(member, "bot")
    as_olga.post(f"/players/{person.pk}/edit/", {"name": "Zelda Quimby", "adult_on": "2030-05-06"})
    session = log(
        theirs, {"Zelda Quimby": {"score": 2, "team": "Zelda's"}, "Bo": 1}, notes="zelda won", location="At Quimby's"
    )
    edit(theirs, session, notes="Well played, Zelda Quimby!")
    log(as_olga, {"Bo": 1, "Cy": 0}, notes="ZELDA QUIMBY watched")
    season = Season.objects.create(name="S", first_day=date(2020, 1, 1), last_day=date(2100, 1, 1))
    seasons.close(Club.objects.load(), season, None)
    before = sorted(stored_ratings().values())

    page = page_of(as_olga, "Zelda Quimby")
    press(as_olga, page, "Anonymize", sure="on", mention=[each.key for each, _ in page.context["mentions"]])

    rows = [row for model in (Player, Member, Session, Score, Entry, Alias, Token) for row in model.objects.all()]
    stored = serializers.serialize("json", rows).lower()
    assert not [word for word in ("zelda", "quimby", "2030-05-06") if word in stored]
    assert sorted(stored_ratings().values()) == before
    assert theirs.get("/sessions/").status_code == 302
    assert Player.find("Zelda Quimby") is None
    assert opened(as_olga, session)["seats-0-player"] == f"Former player {person.pk}"


def test_anonymizing_a_junior_keeps_the_ratings_and_other_peoples_words(olga):
    Rules.objects.create(system="classic")
    for day in range(35):
        play({"Will": day % 3, "Bo": 1}, day=day)
    Player.objects.filter(name="Will").update(adult_on=date(2030, 5, 6))
    other = play({"Cy": 1, "Bo": 0}, day=40, notes="We will ask Will. Will Turner hosts")
    before = sorted(stored_ratings().values())
    anonymize("Will", olga)
    assert sorted(stored_ratings().values()) == before
    assert Player.objects.get(anonymized=True).adult_on == date(2024, 4, 8)
    assert other.record().notes == "We will ask …. Will Turner hosts"


def page_of(client, name):
    return client.get(f"/players/{player(name).pk}/anonymize/")


def listed(page):
    return {("{}[{}]{}".format(*mention.excerpt), ticked) for mention, ticked in page.context["mentions"]}


@pytest.mark.parametrize(
    ("name", "notes", "mentions"),
    [
        ("Eve Stone", "Eve taught us", {("[Eve] taught us", True)}),
        ("Eve Stone", "with eve  STONE!", {("with [eve  STONE]!", True)}),
        ("Eve Stone", "Every evening", set()),
        ("Eve Stone", "then Stone Age", {("then [Stone] Age", False)}),
        ("Eve Stone", "ask @evestone", {("ask @[evestone]", True)}),
        ("Fay", "FAY, fay", {("[FAY], fay", True), ("FAY, [fay]", False)}),
        ("Gábor", "Gabor's, Ga\u0301bor", {("[Gabor]'s, Gábor", True), ("Gabor's, [Gábor]", True)}),
        ("Анна", "у Анны, с Анной", {("у [Анны], с Анной", True), ("у Анны, с [Анной]", True)}),
        ("Анна", "в ванной, аннотация", set()),
        ("Павел Орлов", "спасибо Павлу Орлову", {("спасибо [Павлу Орлову]", True)}),
        ("Мария", "с Марией", {("с [Марией]", True)}),
        ("Андрей", "у Андрея", {("у [Андрея]", True)}),
        ("Семён", "Семеном", {("[Семеном]", True)}),
        ("Любовь", "с Любовью", {("с [Любовью]", True)}),
        ("田中", "田中さんの家", {("[田中]さんの家", True)}),
    ],
)
def test_mentions_in_a_session_without_them_are_listed(as_olga, name, notes, mentions):
    play({"Bo": 1, "Cy": 0}, notes=notes)
    assert listed(page_of(as_olga, name)) == mentions


def test_every_kind_of_text_is_listed_and_only_what_is_ticked_goes(as_olga):
    seats = {"Bo": {"score": 1, "team": "Eve's team"}, "Cy": {"team": "EVE'S TEAM"}, "Di": 0}
    session = play(seats, notes="Eve taught us on New Year's Eve", location="Eve's flat")
    press(as_olga, "/seasons/new/", "Save", name="Eve Stone Cup", first_day="2024-01-01", last_day="2024-12-31")
    page, before = page_of(as_olga, "Eve Stone"), stored_ratings()
    chosen = [each.key for each, _ in page.context["mentions"] if not each.excerpt[0]]
    press(as_olga, page, "Anonymize", sure="on", mention=chosen)
    record = session.record()
    assert (record.notes, record.location) == ("… taught us on New Year's Eve", "…'s flat")
    assert [seat.team for seat in record.seats] == ["…'s team", "…'s team", ""]
    assert (Season.objects.get().name, stored_ratings()) == ("… Cup", before)
    assert "Eve" not in as_olga.get("/manage/changes/").text.replace("Year&#x27;s Eve", "")


def test_words_that_only_look_like_an_old_name_or_are_somebody_elses_stay(as_olga):
    gus = player("The Dragon")
    press(as_olga, f"/players/{gus.pk}/edit/", "Save", name="Hal Ray")
    own = play({"Hal Ray": 1, "Hal": 2}, location="The Red Lion", notes="Hal won, and the dragon lost")
    other = play({"Bo": 1, "Cy": 0}, location="The Dragon Inn", notes="The Dragon watched")
    page = page_of(as_olga, "Hal Ray")
    assert {text for text, ticked in listed(page) if not ticked} == {
        "[Hal] won, and the dragon lost",
        "[The Dragon] Inn",
        "[Hal]",
    }
    press(as_olga, page, "Anonymize", sure="on")
    assert [(each.record().location, each.record().notes) for each in (own, other)] == [
        ("The Red Lion", "Hal won, and … lost"),
        ("The Dragon Inn", "… watched"),
    ]
    assert Player.objects.filter(name="Hal").exists()


def test_teams_and_games_that_differ_only_in_the_name_stay_apart(olga):
    teams = {"Eve Stone": {"score": 1, "team": "Eve"}, "Bo": {"score": 0, "team": "Stone"}}
    session, _ = play(teams, "Eve Stone's game"), game("Eve-Stone's game")
    anonymize("Eve Stone", olga, everywhere=True)
    assert [seat.team for seat in session.record().seats] == ["…", "…2"]
    assert sorted(Game.objects.values_list("name", flat=True)) == ["…'s game", "…'s game2"]


def test_a_mention_that_came_after_the_list_is_shown_first(as_olga):
    page = page_of(as_olga, "Eve")
    play({"Bo": 1, "Cy": 0}, notes="Eve watched")
    again = press(as_olga, page, "Anonymize", sure="on")
    assert ("stands in new places" in again.text, listed(again)) == (True, {("[Eve] watched", True)})
    assert not Player.objects.filter(anonymized=True)


def test_a_common_word_a_namesake_and_a_game_start_unticked_in_their_own_session_too(as_olga):
    play({"Will Stone": 1, "Eve Stone": 0}, "Will Stone", notes="we will see. Stone won")
    assert {ticked for _, ticked in listed(page_of(as_olga, "Will Stone"))} == {False}


def test_the_usernames_of_a_removed_account_and_a_declined_request_are_found(as_olga, olga):
    for member in account("dragon77"), Member.objects.create(username="eve.stone", approved=False):
        membership.remove(member, olga)
    Player.objects.filter(name="Dragon77").update(name="Eve Stone", key="eve stone")
    play({"Bo": 1, "Cy": 0}, notes="dragon77 hosted")
    page = page_of(as_olga, "Eve Stone")
    assert listed(page) == {("[dragon77] hosted", True), ("[eve.stone]", True)}
    press(as_olga, page, "Anonymize", sure="on")
    assert not as_olga.get("/manage/members/").context["removed"]


def test_a_stale_form_does_not_bring_the_name_back(as_olga):
    season = Season.objects.create(name="Eve Stone Cup", first_day=MONDAY.date(), last_day=MONDAY.date())
    stale = as_olga.get(f"/seasons/{season.pk}/edit/")
    anonymize("Eve Stone")
    press(as_olga, press(as_olga, stale, "Save", min_sessions=9), "Save")
    assert list(Season.objects.values_list("name", "min_sessions")) == [("… Cup", 9)]
