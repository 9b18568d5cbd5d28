from django.apps import AppConfig


class TransferConfig(AppConfig):
    name = "transfer"

    def ready(self) -> None:
        from core.roster import anonymized
        from transfer.signals import forget_names

        anonymized.connect(forget_names)
