"""Waitress takes in a request's whole body before Django sees any of it. This is for when it cannot."""

import io
import json
from contextlib import suppress
from typing import Any

from waitress.buffers import OverflowableBuffer
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.utilities import RequestEntityTooLarge


class _Lost(io.BytesIO):
    """Stands for a body that could not be kept. The `Door` middleware raises its error."""

    def __init__(self, error: OSError) -> None:
        super().__init__()
        self.error = error


class _Body(OverflowableBuffer):
    """On a full disk it frees its file and hears the client out, who would else see only a broken line."""

    lost: _Lost | None = None

    def append(self, s: bytes) -> None:
        if self.lost is None:
            try:
                super().append(s)
            except OSError as error:
                self.lost = _Lost(error.with_traceback(None))
                self.close()

    def getfile(self) -> Any:
        return self.lost or super().getfile()

    def close(self) -> None:
        with suppress(OSError):
            super().close()


class _TooLarge(RequestEntityTooLarge):
    def to_response(self, ident: str | None = None) -> Any:
        detail = "The upload is too large. Zip or split it, or use 'goldread import_reports' on the server."
        headers = [("Content-Type", "application/json")]
        return f"{self.code} {self.reason}", headers, json.dumps({"detail": detail}).encode()


class _Parser(HTTPRequestParser):
    def parse_header(self, header_plus: bytes) -> None:
        super().parse_header(header_plus)
        if self.body_rcv is not None:
            self.body_rcv.buf = _Body(self.adj.inbuf_overflow)

    def received(self, data: bytes) -> int:
        consumed = super().received(data)
        if isinstance(self.error, RequestEntityTooLarge):
            self.error = _TooLarge(self.error.body)
        return consumed


class Channel(HTTPChannel):
    parser_class = _Parser
