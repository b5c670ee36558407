"""The linker's options. Light enough for the web process to import."""

from dataclasses import dataclass


@dataclass(frozen=True)
class BiEncoderConfig:
    # A Hugging Face name or a folder. Empty: the default for the scheme's language.
    encoder: str = ""
    seed: int = 0
