"""Forms whose answer shows a secret. They cannot redirect, as the secret would have to wait in the session,
so reloading the answer sends them again.
"""

import secrets

from django.http import HttpRequest

MOST_REMEMBERED = 20


def ticket() -> str:
    """For the form's hidden field `ticket`."""
    return secrets.token_hex(8)


def is_repeated(request: HttpRequest) -> bool:
    """Whether this form has been acted on. From here on it has."""
    sent, used = request.POST.get("ticket", "")[:16], request.session.get("used_tickets", [])
    if sent and sent not in used:
        request.session["used_tickets"] = [*used, sent][-MOST_REMEMBERED:]
    return sent in used
