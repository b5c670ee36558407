"""One request for a JSON object. Nothing else in Goldread talks to a language model."""

import json
import re
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import openai

from mlcore.llm.server import Failed, Failure, Server

Json = dict[str, Any]

_CONNECT_SECONDS = 10
# After a 429, unless the server says how long to wait.
_PAUSES, _LONGEST_PAUSE = (0.5, 2.0), 30
_TOO_LONG = re.compile(
    r"context[ _](?:length|size|window)|too (?:long|many tokens)|max_model_len", re.IGNORECASE
)
_ABOUT_THE_FORMAT = re.compile(r"response_format|schema|grammar", re.IGNORECASE)
# Prose has brackets too, so a list of anything but objects must begin its line.
_START_OF_JSON = re.compile(r'\{\s*"|\[\s*\{|^\[\s*(?:"|\]$)', re.MULTILINE)
_BY_STATUS = {
    401: Failure.UNAUTHORISED,
    403: Failure.UNAUTHORISED,
    404: Failure.NOT_FOUND,
    408: Failure.TIMED_OUT,
    413: Failure.TOO_LONG,
    429: Failure.BUSY,
}
_BY_HUNDRED = {3: Failure.REDIRECTED, 5: Failure.SERVER_ERROR}


class Client:
    """Threads may share it."""

    def __init__(self, server: Server) -> None:
        self._model = server.model
        # None until a request has shown whether the server takes `response_format`.
        self._takes_schema: bool | None = None
        self._api = openai.OpenAI(
            base_url=server.url,
            # Without one, the library would send the OPENAI_API_KEY of some other program.
            api_key=server.key or "none",
            organization="",
            project="",
            timeout=openai.Timeout(server.timeout, connect=min(server.timeout, _CONNECT_SECONDS)),
            max_retries=0,
            # Neither a proxy's variable nor a redirect may take a report to another host.
            http_client=openai.DefaultHttpxClient(trust_env=False, follow_redirects=False),
        )

    def close(self) -> None:
        self._api.close()

    def complete(self, messages: Sequence[Mapping[str, str]], schema: Json, most_tokens: int) -> Json:
        """The object in the model's reply, or `Failed`. Nothing shows that it follows the schema.

        The schema is that of an object with one list.
        """
        (name,) = schema["properties"]
        request = {"model": self._model, "messages": messages, "temperature": 0, "max_tokens": most_tokens}
        try:
            return _object_in(self._with_schema_if_taken(request, schema), name)
        except openai.APITimeoutError:
            raise Failed(Failure.TIMED_OUT) from None
        except openai.APIStatusError as error:
            raise Failed(_failure(error)) from None
        except openai.OpenAIError:
            raise Failed(Failure.UNREACHABLE) from None

    def _with_schema_if_taken(self, request: Json, schema: Json) -> bytes:
        if self._takes_schema is not False:
            wanted = {
                "type": "json_schema",
                "json_schema": {"name": "reply", "strict": True, "schema": schema},
            }
            try:
                body = self._send(request | {"response_format": wanted})
            except openai.APIStatusError as error:
                may_be_why = _failure(error) == Failure.REJECTED or _ABOUT_THE_FORMAT.search(error.message)
                if self._takes_schema or not may_be_why:
                    raise
            else:
                self._takes_schema = True
                return body
        body = self._send(request)
        self._takes_schema = False
        return body

    def _send(self, request: Json) -> bytes:
        create = self._api.chat.completions.with_raw_response.create
        for pause in _PAUSES:
            try:
                return create(**request).content
            except openai.RateLimitError as error:
                asked = error.response.headers.get("Retry-After", "")
                time.sleep(min(int(asked), _LONGEST_PAUSE) if asked.isdecimal() else pause)
        return create(**request).content


def _failure(error: openai.APIStatusError) -> Failure:
    status = error.status_code
    if status not in _BY_STATUS and _TOO_LONG.search(error.message):
        return Failure.TOO_LONG
    return _BY_STATUS.get(status) or _BY_HUNDRED.get(status // 100, Failure.REJECTED)


def _object_in(body: bytes, name: str) -> Json:
    """A model that is not held to the schema may think aloud first, fence its JSON, or give the bare list."""
    said, is_cut = _message_in(body)
    # What it drafts while it thinks is not its answer, least of all if it never stops.
    said = said.rpartition("</think>")[2].partition("<think>")[0]
    if start := _START_OF_JSON.search(said):
        with suppress(ValueError, RecursionError):
            given = json.JSONDecoder().raw_decode(said, start.start())[0]
            return given if isinstance(given, dict) else {name: given}
    raise Failed(Failure.CUT_OFF if is_cut else Failure.INVALID)


def _message_in(body: bytes) -> tuple[str, bool]:
    """The model's words, and whether they ran into the limit."""
    try:
        choice = json.loads(body)["choices"][0]
        content = choice["message"].get("content") or ""
        if isinstance(content, list):
            content = "".join(part["text"] for part in content if part.get("type") == "text")
        return str(content), choice.get("finish_reason") == "length"
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        # Not the model's doing: a gateway's page, say.
        raise Failed(Failure.SERVER_ERROR) from None
