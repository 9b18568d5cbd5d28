from django.contrib.auth.views import LogoutView
from django.urls import path, register_converter
from django.urls.converters import IntConverter
from django.views.i18n import set_language

from clubsite.api.routes import api
from clubsite.views import (
    accounts,
    anonymizing,
    api_docs,
    backups,
    bgstats,
    calculator,
    club,
    devices,
    errors,
    forecasts,
    games,
    history,
    home,
    imports,
    leaderboards,
    members,
    merges,
    planner,
    players,
    rating_settings,
    recaps,
    seasons,
    session_form,
    sessions,
    sheets,
    terms,
    wall,
)
from matches.models import Game
from players.models import Player


class IdConverter(IntConverter):
    """`<id:…>` in a URL: a number that the database can hold."""

    regex = "[0-9]{1,9}"


register_converter(IdConverter, "id")

urlpatterns = [
    path("", home.home, name="home"),
    path("more/", home.more, name="more"),
    path("leaderboard/", leaderboards.leaderboard, name="leaderboard"),
    path("sessions/", sessions.session_list, name="sessions"),
    path("sessions/deleted/", sessions.deleted_sessions, name="deleted_sessions"),
    path("sessions/new/", session_form.new_session, name="new_session"),
    path("sessions/new/preview/", session_form.preview, name="preview"),
    path("sessions/new/file/", bgstats.play_file, name="play_file"),
    path("sessions/<id:pk>/", sessions.session, name="session"),
    path("sessions/<id:pk>/why/", sessions.why, name="why"),
    path("sessions/<id:pk>/edit/", session_form.edit_session, name="edit_session"),
    path("sessions/<id:pk>/edit/preview/", session_form.preview, name="preview_edit"),
    path("sessions/<id:pk>/delete/", sessions.delete_session, name="delete_session"),
    path("sessions/<id:pk>/lock/", sessions.lock_session, name="lock_session"),
    path("sessions/<id:pk>/odds/", forecasts.session_odds, name="session_odds"),
    path("changes/<id:pk>/revert/", history.revert, name="revert"),
    path("notices/dismiss/", history.dismiss_notices, name="dismiss_notices"),
    path("players/", players.player_list, name="players"),
    path("players/new/", players.edit_player, name="add_player"),
    path("players/compare/", players.compare, name="compare"),
    path("players/<id:pk>/", players.player, name="player"),
    path("players/<id:pk>/edit/", players.edit_player, name="edit_player"),
    path("players/<id:pk>/merge/", merges.merge_into, {"model": Player}, name="merge_player"),
    path("players/<id:pk>/anonymize/", anonymizing.anonymize_player, name="anonymize"),
    path("players/<id:pk>/starting-ratings/", rating_settings.starting_ratings, name="starting_ratings"),
    path("games/", games.game_list, name="games"),
    path("games/new/", games.edit_game, name="add_game"),
    path("games/<id:pk>/", games.game, name="game"),
    path("games/<id:pk>/edit/", games.edit_game, name="edit_game"),
    path("games/<id:pk>/weight/", games.game_weight, name="game_weight"),
    path("games/<id:pk>/details/", terms.term_list, name="terms"),
    path("games/details/<id:pk>/", terms.edit_term, name="edit_term"),
    path("games/<id:pk>/merge/", merges.merge_into, {"model": Game}, name="merge_game"),
    path("seasons/", seasons.season_list, name="seasons"),
    path("seasons/new/", seasons.edit_season, name="add_season"),
    path("seasons/<id:pk>/", seasons.season, name="season"),
    path("seasons/<id:pk>/edit/", seasons.edit_season, name="edit_season"),
    path("seasons/<id:pk>/change/", seasons.change_season, name="change_season"),
    path("calculator/", calculator.calculator, name="calculator"),
    path("calculator/fill/", calculator.fill_calculator, name="fill_calculator"),
    path("how-ratings-work/", calculator.explanation, name="explanation"),
    path("odds/", forecasts.chances, name="odds"),
    path("odds/upsets/", forecasts.upset_marks, name="upset_marks"),
    path("plan/", planner.plan, name="plan"),
    path("recap/", recaps.recap, name="recap"),
    path("wall/<token>/", wall.wall, name="wall"),
    path("export/sessions.<slug:fmt>", backups.export_sessions, name="export_sessions"),
    path("export/leaderboard.<slug:fmt>", backups.export_leaderboard, name="export_leaderboard"),
    path("setup/<token>/", accounts.setup, name="setup"),
    path("setup/<token>/restore/", backups.setup_restore, name="setup_restore"),
    path("join/<token>/", accounts.join, name="join"),
    path("accounts/", accounts.account, name="account"),
    path("accounts/login/", accounts.log_in, name="login"),
    path("accounts/logout/", LogoutView.as_view(), name="logout"),
    path("accounts/password/", accounts.password, name="password"),
    path("accounts/reset/<uidb64>/<token>/", accounts.ResetView.as_view(), name="reset"),
    path("accounts/tokens/<id:pk>/revoke/", accounts.revoke_token, name="revoke_token"),
    path("manage/club/", club.club_settings, name="club_settings"),
    path("manage/invite/", club.secret_link, {"kind": "join"}, name="invite"),
    path("manage/display/", club.secret_link, {"kind": "wall"}, name="wall_link"),
    path("manage/members/", members.members, name="members"),
    path("manage/members/<id:pk>/", members.member, name="member"),
    path("manage/changes/", history.feed, name="feed"),
    path("manage/ratings/", rating_settings.rating_settings, name="rating_settings"),
    path("manage/backtest/", forecasts.backtest_page, name="backtest"),
    path("manage/backups/", backups.backups, name="backups"),
    path("manage/import/", imports.imports, name="imports"),
    path("manage/import/<id:pk>/", imports.import_page, name="import"),
    path("manage/import/draft/<id:pk>/confirm/", imports.confirm_import, name="confirm_import"),
    path("manage/import/draft/<id:pk>/discard/", imports.discard_import, name="discard_import"),
    path("manage/import/draft/<id:pk>/columns/", sheets.sheet, name="sheet"),
    path("manage/import/draft/<id:pk>/<slug:step>/", imports.import_step, name="import_step"),
    path("api/v1/docs", api_docs.page, name="api_docs"),
    path("api/v1/", api.urls),
    path("language/", set_language, name="set_language"),
    path("healthz", devices.health, name="health"),
    path("manifest.webmanifest", devices.manifest, name="manifest"),
    path("sw.js", devices.service_worker, name="service_worker"),
]

handler400 = errors.bad_request
handler403 = errors.forbidden
handler404 = errors.not_found
handler500 = errors.server_error
