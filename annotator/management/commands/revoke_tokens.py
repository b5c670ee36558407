from typing import Any

from django.contrib.auth.models import User
from django.core.management import CommandParser

from annotator.management.base import GoldreadCommand
from mlcore.errors import Refusal


class Command(GoldreadCommand):
    help = "Revoke all of a user's API tokens."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")

    def handle(self, *, name: str, **_: Any) -> None:
        if (user := User.objects.filter(username=name).first()) is None:
            raise Refusal(f"There is no account '{name}'. Check its spelling on a project's Team page.")
        self.say(f"Tokens revoked: {user.tokens.all().delete()[0]}.")
