from typing import Any

from django.contrib.auth.models import User
from django.core.management import CommandParser

from annotator.management.base import GoldreadCommand
from annotator.services.privacy import oidc
from mlcore.errors import Refusal


class Command(GoldreadCommand):
    help = "Let an account sign in through OpenID Connect, in place of its password."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")
        choice = parser.add_mutually_exclusive_group(required=True)
        choice.add_argument("--subject", help="the person's 'sub' claim at the provider")
        choice.add_argument("--remove", action="store_true", help="end the link, and the account's sessions")

    def handle(self, *, name: str, subject: str | None, **_: Any) -> None:
        if not (user := User.objects.filter(username=name).first()):
            raise Refusal(f"There is no account '{name}'. Make it with create_user.")
        if subject is None:
            oidc.unlink(user)
            self.say(f"{name} cannot sign in until you run: goldread changepassword {name}")
        else:
            oidc.link(user, subject)
            self.say(f"{name} now signs in through the provider, and has no password.")
