"""Which of a round's settings make sense for a scheme and a learner. Light enough for the web process."""

import os
from dataclasses import replace
from pathlib import Path

from mlcore.errors import Refusal
from mlcore.loop.settings import RoundSettings
from mlcore.scheme import Scheme

# Each option that only a tagger has, with the learner that takes it.
TAGGER_OPTIONS = {
    "focal_loss": "transformer",
    "whole_documents": "transformer",
    "trials": "transformer",
    "vectors": "bilstm-crf",
    "transfer": "bilstm-crf",
}
LABEL_OPTIONS = ("recipe", "architecture", "ensemble")
_LEARNER_OF = TAGGER_OPTIONS | dict.fromkeys(["encoder", "architecture", "adapt"], "transformer")


def check_options(scheme: Scheme, settings: RoundSettings) -> None:
    """Refuse a tagger, and its options, where there is nothing to tag."""
    if scheme.spans:
        return
    cause = f"is for entities, and the scheme '{scheme.name}' has no 'spans'"
    if settings.learner == "bilstm-crf":
        raise Refusal(f"The learner bilstm-crf {cause}. Use linear or transformer, or add span types.")
    for name in TAGGER_OPTIONS:
        if _is_set(settings, name):
            raise Refusal(f"The option {_flag(name)} {cause}. Leave it out, or add span types.")


def idle_options(scheme: Scheme, settings: RoundSettings) -> list[str]:
    """A sentence for each option that is set and will have no effect."""
    causes = {
        name: f"it is for --learner {learner}, and the learner is {settings.learner}"
        for name, learner in _LEARNER_OF.items()
        if learner != settings.learner
    }
    if settings.learner == "bilstm-crf" and any(kind.codes for kind in scheme.spans):
        # The bi-encoder that links codes starts from it.
        del causes["encoder"]
    if not scheme.labels:
        causes |= dict.fromkeys(LABEL_OPTIONS, "it is for report labels, and the scheme has none")
    return [
        f"{_flag(name)} has no effect: {cause}." for name, cause in causes.items() if _is_set(settings, name)
    ]


def with_full_paths(settings: RoundSettings) -> RoundSettings:
    """The settings as a worker needs them, which may have started in another folder."""
    return replace(settings, vectors=full_path(settings.vectors), transfer=full_path(settings.transfer))


def full_path(name: str) -> str:
    # Path.is_file would raise on a name that is too long, or in a folder that may not be read.
    if name and not os.path.isfile(name):  # noqa: PTH113
        raise Refusal(f"There is no file '{name}'. Check the path.")
    return name and str(Path(name).resolve())


def _is_set(settings: RoundSettings, name: str) -> bool:
    return bool(getattr(settings, name) != getattr(RoundSettings, name))


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"
