"""Fills in the scheme editor's forms as a browser would."""

from django.contrib.messages import get_messages


def opened(client, url):
    """What the page's form would send if nothing were touched."""
    form = client.get(url).context["form"]
    values = {field.name: field.value() for field in form if not field.field.disabled}
    return {name: value for name, value in values.items() if value is not None}


def edit(lab, path, **changes):
    client, url = lab.client(lab.ada), lab.url(f"scheme/{path}")
    return client.post(url, opened(client, url) | changes)


def told(response):
    """The messages that a response left, or its form's errors."""
    if response.status_code == 200:
        return " ".join(error for errors in response.context["form"].errors.values() for error in errors)
    return " ".join(map(str, get_messages(response.wsgi_request)))
