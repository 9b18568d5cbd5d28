from django.urls import include, path
from django.views.i18n import set_language

from clubsite import errors
from clubsite.api import reference
from clubsite.api.routes import api
from clubsite.pages import device, games, home, naming, players, recap, recording, sessions, wall
from matches.models import Game
from players.models import Player

urlpatterns = [
    path("", home.home, name="home"),
    path("", include("ratings.urls")),
    path("sessions/", sessions.session_list, name="sessions"),
    path("sessions/new/", recording.new_session, name="new_session"),
    path("sessions/new/preview/", recording.preview, name="preview"),
    path("sessions/<id:pk>/", sessions.session, name="session"),
    path("sessions/<id:pk>/why/", sessions.why, name="why"),
    path("sessions/<id:pk>/edit/", recording.edit_session, name="edit_session"),
    path("sessions/<id:pk>/edit/preview/", recording.preview, name="preview_edit"),
    path("sessions/<id:pk>/delete/", sessions.delete_session, name="delete_session"),
    path("sessions/<id:pk>/lock/", sessions.lock_session, name="lock_session"),
    path("changes/<id:pk>/revert/", sessions.revert, name="revert"),
    path("players/", players.player_list, name="players"),
    path("players/new/", naming.edit, {"model": Player}, name="add_player"),
    path("players/compare/", players.compare, name="compare"),
    path("players/<id:pk>/", players.player, name="player"),
    path("players/<id:pk>/edit/", naming.edit, {"model": Player}, name="edit_player"),
    path("players/<id:pk>/merge/", naming.merge_into, {"model": Player}, name="merge_player"),
    path("players/<id:pk>/anonymize/", naming.anonymize_player, name="anonymize"),
    path("games/", games.game_list, name="games"),
    path("games/new/", naming.edit, {"model": Game}, name="add_game"),
    path("games/<id:pk>/", games.game, name="game"),
    path("games/<id:pk>/edit/", naming.edit, {"model": Game}, name="edit_game"),
    path("games/<id:pk>/merge/", naming.merge_into, {"model": Game}, name="merge_game"),
    path("recap/", recap.recap, name="recap"),
    path("wall/<token>/", wall.wall, name="wall"),
    path("more/", home.more, name="more"),
    path("notices/dismiss/", home.dismiss_notices, name="dismiss_notices"),
    path("manage/changes/", home.feed, name="feed"),
    path("api/v1/docs", reference.page, name="api_docs"),
    path("api/v1/", api.urls),
    path("", include("players.urls")),
    path("", include("transfer.urls")),
    path("language/", set_language, name="set_language"),
    path("healthz", device.health, name="health"),
    path("manifest.webmanifest", device.manifest, name="manifest"),
    path("sw.js", device.service_worker, name="service_worker"),
]

handler400 = errors.bad_request
handler403 = errors.forbidden
handler404 = errors.not_found
handler500 = errors.server_error
