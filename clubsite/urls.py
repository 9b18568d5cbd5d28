from django.urls import include, path
from django.views.i18n import set_language

from clubsite import errors

urlpatterns = [
    path("", include("players.urls")),
    path("", include("transfer.urls")),
    path("language/", set_language, name="set_language"),
]

handler400 = errors.bad_request
handler403 = errors.forbidden
handler404 = errors.not_found
handler500 = errors.server_error
