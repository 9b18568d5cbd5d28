from django.urls import path

from transfer import views, wizard

urlpatterns = [
    path("manage/import/", wizard.imports, name="imports"),
    path("manage/import/<id:pk>/", wizard.import_page, name="import"),
    path("manage/import/draft/<id:pk>/confirm/", wizard.confirm_import, name="confirm_import"),
    path("manage/import/draft/<id:pk>/discard/", wizard.discard_import, name="discard_import"),
    path("manage/import/draft/<id:pk>/<slug:step>/", wizard.import_step, name="import_step"),
    path("manage/backups/", views.backups, name="backups"),
    path("export/sessions.<slug:fmt>", views.export_sessions, name="export_sessions"),
    path("export/leaderboard.<slug:fmt>", views.export_leaderboard, name="export_leaderboard"),
    path("setup/<token>/restore/", views.setup_restore, name="setup_restore"),
]
