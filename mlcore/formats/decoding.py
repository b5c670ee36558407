"""Bytes of an unknown encoding, as text."""


def encoding_of(data: bytes, code_page: str) -> str:
    """UTF-8, UTF-16 or the code page. Empty if the bytes are none of these."""
    from charset_normalizer import from_bytes

    # Given more than one character to judge by its looks, it garbles UTF-8 such as "effusion→drain".
    match = from_bytes(
        data,
        cp_isolation=["utf_8", "utf_16", code_page],
        threshold=float("inf"),
        steps=1,
        chunk_size=1,
        preemptive_behaviour=False,
    ).best()
    return match.encoding if match else ""


def decoded(data: bytes, code_page: str) -> str:
    return data.decode(encoding_of(data, code_page) or code_page, "replace")
