"""Where the language model is, and the ways in which asking it can fail."""

from dataclasses import dataclass, field
from enum import StrEnum
from urllib.parse import urlsplit

from mlcore.errors import Refusal


@dataclass(frozen=True)
class Server:
    """An OpenAI-compatible API, and the model to ask there."""

    # Neither is ever shown: an address may hold a password too.
    url: str = field(repr=False)
    model: str
    key: str = field(default="", repr=False)
    # Seconds for one reply.
    timeout: float = 120
    # Requests under way at a time.
    parallel: int = 4

    def __post_init__(self) -> None:
        try:
            is_address = (
                urlsplit(self.url).scheme in ("http", "https") and self.host and self.url.isprintable()
            )
        except ValueError:
            is_address = False
        if not is_address:
            raise Refusal("GOLDREAD_LLM_URL is not understood. Write it as http://127.0.0.1:11434/v1.")
        if not self.model:
            raise Refusal("GOLDREAD_LLM_MODEL is not set. Set it to the model's name on that server.")
        if not (self.key.isascii() and self.key.isprintable()):
            raise Refusal("GOLDREAD_LLM_KEY holds a character that no key has. Copy it again.")

    @property
    def host(self) -> str:
        """The machine that receives the text, with its port."""
        address = urlsplit(self.url)
        name = f"[{address.hostname}]" if ":" in (address.hostname or "") else address.hostname or ""
        return f"{name}:{address.port}" if name and address.port else name


class Failure(StrEnum):
    """Why the language model abstains on a whole report. The values are stored."""

    TOO_LONG = "too long for the model"
    CUT_OFF = "reply cut off"
    INVALID = "reply not the JSON asked for"
    TIMED_OUT = "timed out"
    BUSY = "server busy (429)"
    SERVER_ERROR = "server error (5xx)"
    UNREACHABLE = "server not reached"
    UNAUTHORISED = "key refused"
    NOT_FOUND = "no such model or path"
    REDIRECTED = "redirect not followed"
    REJECTED = "request rejected"
    GIVEN_UP = "not sent, as the server kept failing"

    @property
    def is_lasting(self) -> bool:
        """Whether the same question would fail again, so that it is not put again."""
        return self in (Failure.TOO_LONG, Failure.CUT_OFF, Failure.INVALID)


class Failed(Exception):
    """It never holds the server's own words, which may quote the report or the key."""

    def __init__(self, failure: Failure) -> None:
        super().__init__(failure.value)
        self.failure = failure
