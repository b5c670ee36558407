from django.contrib.auth.management.commands import changepassword

from annotator.management.base import GoldreadCommand


class Command(GoldreadCommand, changepassword.Command):
    """Django's own, with an entry in the audit log."""

    help = "Change a user's password."
