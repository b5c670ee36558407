"""Sends the reading page's form as a browser would."""

from html.parser import HTMLParser
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import Request, urlopen

CSRF_SECRET = "s" * 32


class TaskForm(HTMLParser):
    def __init__(self, page, **stated):
        super().__init__()
        self.action, self.fields = None, {}
        self.feed(page)
        self.fields |= {f"label:{key}": state for key, state in stated.items()}

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        if attributes.get("class") == "sheet":
            self.action = attributes["hx-post"]
        elif (
            self.action and tag == "input" and (attributes.get("type") == "hidden" or "checked" in attributes)
        ):
            self.fields[attributes["name"]] = attributes.get("value", "")


class Visitor:
    """A signed-in test client's session, over real HTTP."""

    def __init__(self, address, client):
        self.address = address
        self.headers = {
            "Cookie": f"sessionid={client.cookies['sessionid'].value}; csrftoken={CSRF_SECRET}",
            "X-CSRFToken": CSRF_SECRET,
            "HX-Request": "true",
        }

    def send(self, path, body=None):
        try:
            with urlopen(Request(self.address + path, body, self.headers), timeout=60) as response:
                return response.status, response.read().decode()
        except HTTPError as error:
            return error.code, error.read().decode()

    def get(self, path):
        status, page = self.send(path)
        assert status == 200
        return page

    def save(self, page, **stated):
        form = TaskForm(page, **stated)
        return self.send(form.action, urlencode(form.fields).encode())
