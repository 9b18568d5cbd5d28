from django.contrib.auth.views import LogoutView
from django.urls import path

from players import accounts, arrivals, organizing

urlpatterns = [
    path("setup/<token>/", arrivals.setup, name="setup"),
    path("join/<token>/", arrivals.join, name="join"),
    path("accounts/", accounts.account, name="account"),
    path("accounts/login/", accounts.log_in, name="login"),
    path("accounts/logout/", LogoutView.as_view(), name="logout"),
    path("accounts/password/", accounts.password, name="password"),
    path("accounts/reset/<uidb64>/<token>/", accounts.ResetView.as_view(), name="reset"),
    path("accounts/tokens/<id:pk>/revoke/", accounts.revoke_token, name="revoke_token"),
    path("manage/club/", organizing.club_settings, name="club_settings"),
    path("manage/invite/", organizing.secret_link, {"kind": "join"}, name="invite"),
    path("manage/display/", organizing.secret_link, {"kind": "wall"}, name="wall_link"),
    path("manage/members/", organizing.members, name="members"),
    path("manage/members/<id:pk>/", organizing.member, name="member"),
]
