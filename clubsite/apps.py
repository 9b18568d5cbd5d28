from django.apps import AppConfig

from clubsite.assets import compile_translations


class ClubsiteConfig(AppConfig):
    name = "clubsite"

    def ready(self) -> None:
        compile_translations()
