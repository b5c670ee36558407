"""A small OpenAI-compatible server, whose model knows a few wordings and fails on request."""

import json
import re
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from mlcore.llm import Server

KEY = "sk-never-shown"
KNOWN = {
    r"(small|left) effusion|water on the lung": ("effusion", "present"),
    r"no effusion": ("effusion", "absent"),
    r"mild cardiomegaly": ("cardiomegaly", "present"),
}


class Raw(NamedTuple):
    """A response as it goes over the wire."""

    status: int
    body: str = "{}"
    headers: dict = {}


def said(content, finish_reason="stop"):
    message = {"role": "assistant", "content": content if isinstance(content, str) else json.dumps(content)}
    return Raw(200, json.dumps({"choices": [{"message": message, "finish_reason": finish_reason}]}))


def entry(quote, label, answer="present", **details):
    return {"quote": quote, "label": label, "answer": answer} | ({"details": details} if details else {})


def by_wording(text, request=None, known=KNOWN):
    found = ((re.search(pattern, text, re.IGNORECASE), answer) for pattern, answer in known.items())
    return said({"answers": [entry(words[0], *answer) for words, answer in found if words]})


class Mock(ThreadingHTTPServer):
    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        # Gets the last message and the whole request. None hangs until the test ends.
        self.answer = by_wording
        self.requests, self.headers, self.ended = [], [], threading.Event()
        self.host = f"127.0.0.1:{self.server_port}"
        self.url = f"http://{self.host}/v1"

    def server(self, **options):
        return Server(self.url, "tiny", **options)

    @property
    def texts(self):
        return [request["messages"][-1]["content"] for request in self.requests]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        self.server.headers.append(self.headers)
        if (raw := self.server.answer(request["messages"][-1]["content"], request)) is None:
            self.server.ended.wait(30)
            return
        with suppress(OSError):
            self.send_response(raw.status)
            for name, value in {"Content-Type": "application/json", **raw.headers}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(raw.body.encode())

    def log_message(self, *_):
        pass


@contextmanager
def running():
    with Mock() as mock:
        threading.Thread(target=mock.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield mock
        finally:
            mock.ended.set()
            mock.shutdown()
