from importlib import import_module

from django.apps import AppConfig


class Annotator(AppConfig):
    name = "annotator"

    def ready(self) -> None:
        # They listen for sign-ins.
        import_module("annotator.middleware.audit")
        import_module("annotator.middleware.idle")
