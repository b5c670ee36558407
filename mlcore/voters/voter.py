"""What every voter offers, and the list of those that join the rules and the model."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from importlib import import_module
from pkgutil import iter_modules
from typing import Protocol, Self

from mlcore import voters
from mlcore.annotation import Annotation, States
from mlcore.classify.corpus import Corpus
from mlcore.progress import Progress
from mlcore.records import Record
from mlcore.scheme import Scheme, propagate


@dataclass(frozen=True)
class Vote:
    """One voter's answers to some reports."""

    # Reports by labels.
    states: States
    # The same, with each state that the readers never use put as they would put it.
    in_readers_states: States

    @classmethod
    def of(cls, corpus: Corpus, answers: Iterable[Annotation | None]) -> Self:
        """From an answer to each report. None abstains, and so does a label that is not stated or implied."""
        scheme = corpus.scheme
        states = corpus.label_encoder.encode_votes(
            {**dict.fromkeys(it.left_empty), **propagate(scheme, it.labels)} if it else {} for it in answers
        )
        return cls(states, states)


class Voter(Protocol):
    """Anything that answers reports, and may abstain."""

    # In exports, scores and pages. Unique among a round's voters.
    name: str

    def vote(self, records: Sequence[Record], corpus: Corpus, progress: Progress) -> Vote:
        """`corpus` holds the same reports, split into sentences and with the rules' mentions."""


VoterFactory = Callable[[Scheme], Voter]
FURTHER_VOTERS: list[VoterFactory] = []


def register_voter(factory: VoterFactory) -> VoterFactory:
    """Has the web app's rounds ask this voter too. A class that takes the scheme will do."""
    FURTHER_VOTERS.append(factory)
    return factory


def registered_voters(scheme: Scheme) -> list[Voter]:
    """One of each registered voter, for this scheme. A module in this folder is all that a voter needs."""
    for module in iter_modules(voters.__path__):
        import_module(f"{voters.__name__}.{module.name}")
    return [factory(scheme) for factory in FURTHER_VOTERS]
