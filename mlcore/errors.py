"""How the engine says no."""


class Refusal(Exception):
    """Bad input. The message gives the cause and the remedy, and never quotes a report."""


def check_version(what: str, written: object, readable: int) -> None:
    """Refuse a model, or a part of one, that was saved in another format."""
    if written not in range(1, readable + 1):
        raise Refusal(
            f"{what} has format version {written}, and this Goldread reads up to version {readable}. "
            "Use the Goldread that wrote it, or train it again."
        )
