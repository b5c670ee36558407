from collections.abc import Iterator
from contextlib import contextmanager

from django.forms import BaseForm

from mlcore.errors import Refusal


@contextmanager
def shown_on(form: BaseForm) -> Iterator[None]:
    """Turn a service's refusal into an error on the form, which keeps what the user typed."""
    try:
        yield
    except Refusal as refusal:
        form.add_error(None, str(refusal))
