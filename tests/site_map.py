"""Every address of the site, and who may use it. The tests of access, queries and looks, and the benchmark, walk it."""

from typing import NamedTuple

from django.contrib.auth.tokens import default_token_generator
from django.db.models import Count
from django.utils.http import urlsafe_base64_encode

from core.models import Club, Entry
from matches import store
from matches.games import offer_pad
from matches.models import Game, Session
from players.models import Link, Member, Player, Token
from ratings import seasons
from ratings.models import Season
from transfer.models import Draft, DraftFile, Import

ANYONE, VIEWERS, MEMBERS, ORGANIZERS = range(4)
"""Viewers are members, and visitors too if the club is public."""

PAGE, DATA, ACTION = "page", "data", "action"
"""An HTML page; something else that a GET fetches; or what only a POST may do."""


class Address(NamedTuple):
    name: str
    path: str
    who: int
    kind: str = PAGE


TWO = "players={player}&players={rival}"
SITE = [
    Address("home", "/", ANYONE),
    Address("calculator", "/calculator/", ANYONE),
    Address("calculator", "/calculator/?system=glicko2&tau=0", ANYONE),
    Address("calculator", "/calculator/?system=classic", ANYONE),
    Address("explanation", "/how-ratings-work/", ANYONE),
    Address("login", "/accounts/login/", ANYONE),
    Address("api_docs", "/api/v1/docs", ANYONE),
    Address("join", "/join/{join}/", ANYONE),
    Address("reset", "/accounts/reset/{reset}/", ANYONE),
    Address("wall", "/wall/{wall}/", ANYONE),
    Address("health", "/healthz", ANYONE, DATA),
    Address("manifest", "/manifest.webmanifest", ANYONE, DATA),
    Address("service_worker", "/sw.js", ANYONE, DATA),
    Address("set_language", "/language/", ANYONE, ACTION),
    Address("leaderboard", "/leaderboard/", VIEWERS),
    Address("leaderboard", "/leaderboard/?game={game}", VIEWERS),
    Address("leaderboard", "/leaderboard/?season={season}", VIEWERS),
    Address("leaderboard", "/leaderboard/?as_of={day}&sort=wins&inactive=1", VIEWERS),
    Address("sessions", "/sessions/", VIEWERS),
    Address("sessions", "/sessions/?game={game}&player={player}&kind=competitive&page=2", VIEWERS),
    Address("session", "/sessions/{session}/", VIEWERS),
    Address("session", "/sessions/{session}/?saved", VIEWERS),
    Address("why", "/sessions/{session}/why/", VIEWERS),
    Address("session_odds", "/sessions/{session}/odds/?wait", VIEWERS),
    Address("upset_marks", "/odds/upsets/?session={session}", VIEWERS, DATA),
    Address("players", "/players/", VIEWERS),
    Address("player", "/players/{player}/", VIEWERS),
    Address("compare", "/players/compare/?a={player}&b={rival}", VIEWERS),
    Address("games", "/games/", VIEWERS),
    Address("games", "/games/?players=5&minutes=60&sort=unplayed", VIEWERS),
    Address("game", "/games/{game}/", VIEWERS),
    Address("seasons", "/seasons/", VIEWERS),
    Address("season", "/seasons/{season}/", VIEWERS),
    Address("recap", "/recap/", VIEWERS),
    Address("recap", "/recap/?season={season}", VIEWERS),
    Address("odds", f"/odds/?game={{game}}&{TWO}&wait", VIEWERS),
    Address("more", "/more/", VIEWERS),
    Address("export_leaderboard", "/export/leaderboard.csv", VIEWERS, DATA),
    Address("new_session", "/sessions/new/", MEMBERS),
    Address("new_session", "/sessions/new/?again={session}", MEMBERS),
    Address("play_file", "/sessions/new/file/", MEMBERS),
    Address("edit_session", "/sessions/{session}/edit/", MEMBERS),
    Address("delete_session", "/sessions/{session}/delete/", MEMBERS),
    Address("deleted_sessions", "/sessions/deleted/", MEMBERS),
    Address("fill_calculator", "/calculator/fill/", MEMBERS),
    Address("plan", f"/plan/?mode=similar&{TWO}&wait", MEMBERS),
    Address("account", "/accounts/", MEMBERS),
    Address("password", "/accounts/password/", MEMBERS),
    Address("export_sessions", "/export/sessions.csv", MEMBERS, DATA),
    Address("preview", "/sessions/new/preview/", MEMBERS, ACTION),
    Address("preview_edit", "/sessions/{session}/edit/preview/", MEMBERS, ACTION),
    Address("revert", "/changes/{entry}/revert/", MEMBERS, ACTION),
    Address("dismiss_notices", "/notices/dismiss/", MEMBERS, ACTION),
    Address("revoke_token", "/accounts/tokens/{token}/revoke/", MEMBERS, ACTION),
    Address("add_player", "/players/new/", ORGANIZERS),
    Address("edit_player", "/players/{player}/edit/", ORGANIZERS),
    Address("merge_player", "/players/{player}/merge/", ORGANIZERS),
    Address("anonymize", "/players/{player}/anonymize/", ORGANIZERS),
    Address("starting_ratings", "/players/{player}/starting-ratings/", ORGANIZERS),
    Address("add_game", "/games/new/", ORGANIZERS),
    Address("edit_game", "/games/{game}/edit/", ORGANIZERS),
    Address("game_weight", "/games/{game}/weight/", ORGANIZERS),
    Address("game_weight", "/games/{game}/weight/?weight=0.5", ORGANIZERS),
    Address("terms", "/games/{game}/details/", ORGANIZERS),
    Address("edit_term", "/games/details/{term}/", ORGANIZERS),
    Address("merge_game", "/games/{game}/merge/", ORGANIZERS),
    Address("add_season", "/seasons/new/", ORGANIZERS),
    Address("edit_season", "/seasons/{season}/edit/", ORGANIZERS),
    Address("change_season", "/seasons/{reopened}/change/", ORGANIZERS),
    Address("change_season", "/seasons/{closed}/change/", ORGANIZERS),
    Address("feed", "/manage/changes/", ORGANIZERS),
    Address("club_settings", "/manage/club/", ORGANIZERS),
    Address("rating_settings", "/manage/ratings/", ORGANIZERS),
    Address("rating_settings", "/manage/ratings/?system=classic&preview", ORGANIZERS),
    Address("backtest", "/manage/backtest/", ORGANIZERS),
    Address("members", "/manage/members/", ORGANIZERS),
    Address("member", "/manage/members/{member}/", ORGANIZERS),
    Address("invite", "/manage/invite/", ORGANIZERS),
    Address("wall_link", "/manage/display/", ORGANIZERS),
    Address("imports", "/manage/import/", ORGANIZERS),
    Address("import", "/manage/import/{batch}/", ORGANIZERS),
    Address("sheet", "/manage/import/draft/{draft}/columns/", ORGANIZERS),
    Address("import_step", "/manage/import/draft/{draft}/names/", ORGANIZERS),
    Address("backups", "/manage/backups/", ORGANIZERS),
    Address("lock_session", "/sessions/{session}/lock/", ORGANIZERS, ACTION),
    Address("confirm_import", "/manage/import/draft/{draft}/confirm/", ORGANIZERS, ACTION),
    Address("discard_import", "/manage/import/draft/{draft}/discard/", ORGANIZERS, ACTION),
    Address("logout", "/accounts/logout/", ANYONE, ACTION),
]
BEFORE_SETUP = {"setup", "setup_restore"}
"""These exist only while the club has no organizer."""


def furnish(member):
    """Give a club that has sessions one of everything else, and return what fills the gaps in the addresses."""
    player, rival = Player.objects.annotate(played=Count("scores")).order_by("-played", "pk")[:2]
    game = Game.objects.annotate(played=Count("sessions")).order_by("-played", "pk")[0]
    record = Session.objects.filter(game=game).latest("played_at").record()
    record.variant, record.expansions = "Winter", ("Frost",)
    for number, seat in enumerate(record.seats):
        seat.played_as, seat.first = f"Clan {number}", number == 0
        seat.parts = seat.parts or (() if seat.score is None else (("Birds", seat.score + 1), ("Rot", -1.0)))
    session = store.add_session(record, member)
    offer_pad(record, member)
    record.notes, record.location = f"A private note on {player}", "A private place"
    store.change_session(session.pk, record, member)
    day = record.played_at.date()
    season = Season.objects.create(
        name="This year", first_day=day.replace(month=1, day=1), last_day=day.replace(month=12, day=31)
    )
    closed, reopened = (Season.objects.create(name=name, first_day=day, last_day=day, min_sessions=1) for name in "AB")
    for each in closed, reopened:
        seasons.close(Club.objects.load(), each, member)
    seasons.reopen(reopened, member)
    store.delete_session(store.add_session(record, member).pk, member)
    draft = Draft.objects.create(title="results.csv")
    DraftFile.objects.create(draft=draft, name="results.csv", data=b"Date,Game,Ida,Jo\n2024-03-04,Go,61,40\n")
    Token.issue(member, "Chat bot")
    forgetful = Member.objects.create(username=f"forgetful{session.pk}")
    Member.objects.create(username=f"newcomer{session.pk}", approved=False, claimed_name="Newcomer")
    Member.objects.create(username=f"removed{session.pk}", is_active=False)
    return {
        **{row._meta.model_name: row.pk for row in (player, game, session, season, draft, forgetful)},
        **{kind: Link.issue(kind).token for kind in (Link.JOIN, Link.WALL)},
        "rival": rival.pk,
        "term": game.terms.get(name="Winter").pk,
        "closed": closed.pk,
        "reopened": reopened.pk,
        "day": day,
        "entry": Entry.objects.about("session", session.pk)[0].pk,
        "token": member.tokens.latest("pk").pk,
        "batch": Import.objects.create(title="results.csv", tally={"added": 1}).pk,
        "reset": f"{urlsafe_base64_encode(str(forgetful.pk).encode())}/{default_token_generator.make_token(forgetful)}",
    }
