from importlib import import_module

from django.apps import AppConfig
from django.db.models.signals import post_migrate


class Annotator(AppConfig):
    name = "annotator"

    def ready(self) -> None:
        # They listen for sign-ins.
        import_module("annotator.middleware.audit")
        import_module("annotator.middleware.idle")
        stamps = import_module("annotator.storage.stamps")
        post_migrate.connect(lambda **_: stamps.watch(), sender=self, weak=False)
