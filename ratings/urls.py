from django.urls import path

from ratings.pages import explaining, forecasts, leaderboard, planning, seasons, settings

urlpatterns = [
    path("leaderboard/", leaderboard.leaderboard, name="leaderboard"),
    path("calculator/", explaining.calculator, name="calculator"),
    path("calculator/fill/", explaining.fill_calculator, name="fill_calculator"),
    path("how-ratings-work/", explaining.explanation, name="explanation"),
    path("odds/", forecasts.odds, name="odds"),
    path("odds/upsets/", forecasts.upset_marks, name="upset_marks"),
    path("sessions/<id:pk>/odds/", forecasts.session_odds, name="session_odds"),
    path("plan/", planning.plan, name="plan"),
    path("manage/backtest/", forecasts.backtest_page, name="backtest"),
    path("seasons/", seasons.season_list, name="seasons"),
    path("seasons/new/", seasons.edit_season, name="add_season"),
    path("seasons/<id:pk>/", seasons.season, name="season"),
    path("seasons/<id:pk>/edit/", seasons.edit_season, name="edit_season"),
    path("seasons/<id:pk>/change/", seasons.change_season, name="change_season"),
    path("manage/ratings/", settings.rating_settings, name="rating_settings"),
    path("players/<id:pk>/starting-ratings/", settings.starting_ratings, name="starting_ratings"),
]
