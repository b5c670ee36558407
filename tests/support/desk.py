"""A reader who saves report after report over HTTP, as fast as the server answers."""

import re
import threading
from contextlib import suppress
from http.client import HTTPException

from tests.support.http import TaskForm, Visitor
from tests.support.site import eventually


class Desk(Visitor):
    """Shares the sign-in of a browser page."""

    def __init__(self, address, page):
        cookies = {cookie["name"]: cookie["value"] for cookie in page.context.cookies()}
        self.address, self.acknowledged, self.stopping = address, [], threading.Event()
        self.headers = {
            "Cookie": "; ".join(f"{name}={value}" for name, value in cookies.items()),
            "X-CSRFToken": cookies["csrftoken"],
            "HX-Request": "true",
        }
        self.sheet = self.get("/p/chest/read/")

    def save_one(self):
        """A save that gets no answer is sent again, as a reader would."""
        status, page = self.save(self.sheet, pneumothorax="present")
        if status == 200:
            self.acknowledged.append(int(re.search(r"/read/(\d+)/", TaskForm(self.sheet).action)[1]))
            self.sheet = page
        return status, page

    def wait_for_saves(self, count):
        goal = len(self.acknowledged) + count
        eventually(lambda: len(self.acknowledged) >= goal)

    def __enter__(self):
        self.thread = threading.Thread(target=self._read)
        self.thread.start()
        return self

    def __exit__(self, *_):
        self.stopping.set()
        self.thread.join()

    def _read(self):
        while not self.stopping.wait(0.002) and TaskForm(self.sheet).action:
            with suppress(OSError, HTTPException):
                self.save_one()
