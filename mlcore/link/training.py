"""Fine-tunes the bi-encoder on most of the gold, and sets its thresholds on the rest."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
import torch

from mlcore.link.bi_encoder import BiEncoder, Index, embed, pooled_vectors
from mlcore.link.config import BiEncoderConfig
from mlcore.link.lexicon import Lexicon, coded_mentions, learn_lexicon
from mlcore.nn.encoder import DEFAULT_ENCODERS, MULTILINGUAL_ENCODER, Encoder, device
from mlcore.nn.optimizer import Optimizer, narrowness, seeded, tuned_weights
from mlcore.progress import Progress, part_of
from mlcore.records import Record

_HELD_OUT = 0.1
# Indexing takes most of the time. Past this many, the longest names are left to the likeness of letters.
_MOST_NAMES = 36_000

# A wording, and its code.
Pair = tuple[str, str]
# Until enough held-out mentions can speak.
USUAL_THRESHOLD, _FEWEST_TRIALS = 0.8, 30

_EPOCHS, _MOST_STEPS = 4, 250
_PAIRS_PER_STEP = 64
# So many mentions with neighbouring codes stay together in a batch, as one another's hardest negatives.
_NEIGHBOURS = 4
_RATE, _INVERSE_TEMPERATURE = 1e-4, 20
# Passes of this size keep a step's padding small.
_TOKENS_PER_PASS = 512


@dataclass(frozen=True, order=True)
class Example:
    code: str
    wording: str
    # The code's names in its terminology, and its other wordings in gold. One of the two is not empty.
    names: tuple[str, ...]
    fellows: tuple[str, ...]

    def partner(self, random: np.random.Generator) -> str:
        choices = [each for each in (self.names, self.fellows) if each]
        chosen = choices[random.integers(len(choices))]
        return chosen[random.integers(len(chosen))]


def train_bi_encoder(
    lexicons: Mapping[str, Lexicon],
    language: str,
    gold: Sequence[Record],
    config: BiEncoderConfig,
    progress: Progress,
) -> BiEncoder:
    seed, default = config.seed, DEFAULT_ENCODERS["en"] if language == "en" else MULTILINGUAL_ENCODER
    with seeded(seed):
        # The round's own encoder may be the only one that an offline machine has.
        encoder = Encoder.load(config.encoder or default)
    shuffled = [gold[at] for at in np.random.default_rng(seed).permutation(len(gold))]
    held, taught = shuffled[: int(_HELD_OUT * len(gold))], shuffled[int(_HELD_OUT * len(gold)) :]
    examples = [each for label in lexicons for each in _examples(lexicons[label], taught, label)]
    fine_tune(encoder, examples, seed, part_of(progress, 0, 0.5))

    names = {label: _names(lexicon) for label, lexicon in lexicons.items()}
    pairs = {label: names[label] + _wordings(lexicon, gold, label) for label, lexicon in lexicons.items()}
    texts = sorted({wording for each in pairs.values() for wording, _ in each})
    # Rounded as they are stored, so that a loaded model answers like this one.
    rounded = embed(encoder, texts, part_of(progress, 0.5, 1)).astype(np.float16)
    vectors = dict(zip(texts, rounded, strict=True))

    bi_encoder, indexes = BiEncoder(encoder, {}), {}
    for label, lexicon in lexicons.items():
        unaware = learn_lexicon(lexicon.terminology, taught, label, language)
        known = [pair for pair in names[label] if pair[1] in unaware.places]
        known += _wordings(unaware, taught, label)
        trials = list(_trial(bi_encoder, _index(known, unaware, vectors), unaware, held, label))
        indexes[label] = replace(_index(pairs[label], lexicon, vectors), threshold=choose_threshold(trials))
    return replace(bi_encoder, indexes=indexes)


def _wordings(lexicon: Lexicon, gold: Sequence[Record], label: str) -> list[Pair]:
    mentions = coded_mentions(gold, label, lexicon.terminology)
    return sorted(
        {(lexicon.phrasing.written_out(words), code) for words, codes in mentions for code in codes}
    )


def _names_of(lexicon: Lexicon, code: str) -> tuple[str, ...]:
    concept = lexicon.terminology.get(code)
    return tuple(map(lexicon.phrasing.written_out, concept.names)) if concept else ()


def _names(lexicon: Lexicon) -> list[Pair]:
    pairs = [(name, code) for code in lexicon.codes for name in _names_of(lexicon, code)]
    pairs.sort(key=lambda pair: (not lexicon.used[lexicon.places[pair[1]]], len(pair[0])))
    return pairs[:_MOST_NAMES]


def _examples(lexicon: Lexicon, gold: Sequence[Record], label: str) -> Iterator[Example]:
    by_code = defaultdict(list)
    for wording, code in _wordings(lexicon, gold, label):
        by_code[code].append(wording)
    for code, wordings in by_code.items():
        names = _names_of(lexicon, code)
        if names or len(wordings) > 1:
            for wording in wordings:
                yield Example(code, wording, names, tuple(other for other in wordings if other != wording))


def _index(pairs: Sequence[Pair], lexicon: Lexicon, vectors: Mapping[str, np.ndarray]) -> Index:
    rows = np.array([vectors[wording] for wording, _ in pairs], np.float32)
    return Index(rows, np.array([lexicon.places[code] for _, code in pairs], np.int64), 0)


def _trial(
    bi_encoder: BiEncoder, index: Index, lexicon: Lexicon, held: Sequence[Record], label: str
) -> Iterator[tuple[float, bool]]:
    """The best score of each held-out mention that the gazetteer leaves, and whether its code was right."""
    left = [
        (words, codes)
        for words, codes in coded_mentions(held, label, lexicon.terminology)
        if not lexicon.known(lexicon.phrasing.key(words)).codes
    ]
    scored = bi_encoder.scores(index, lexicon, [words for words, _ in left])
    for (_, codes), scores in zip(left, scored, strict=True):
        yield float(scores.max()), lexicon.codes[scores.argmax()] in codes


def choose_threshold(trials: Sequence[tuple[float, bool]]) -> float:
    """From scores and whether each one's code was right: the cut that keeps the most right less wrong."""
    if len(trials) < _FEWEST_TRIALS:
        return USUAL_THRESHOLD
    scores, right = np.array(trials).T
    cuts = np.append(np.unique(scores), np.nextafter(scores.max(), np.inf))[::-1]
    return float(max(cuts, key=lambda cut: (2 * right[scores >= cut] - 1).sum()))


def fine_tune(encoder: Encoder, examples: Sequence[Example], seed: int, progress: Progress) -> None:
    """In-batch negatives: each mention must pick its partner out of all the partners in its batch."""
    random, network = np.random.default_rng(seed), encoder.network.to(device()).train()
    batches = list(islice(_batches(sorted(examples), random), _MOST_STEPS))
    optimizer = Optimizer(
        [{"params": tuned_weights(network), "lr": _RATE * narrowness(network)}], len(batches)
    )
    with seeded(seed):
        for batch in batches:
            progress("Training the linker", optimizer.share_done)
            texts = [each.wording for each in batch] + [each.partner(random) for each in batch]
            mentions, partners = pooled_vectors(encoder, texts, _TOKENS_PER_PASS).chunk(2)
            # Another partner of the same code, or of the same words, is no negative.
            right = torch.tensor(
                [[a.code == b.code or a.wording == b.wording for b in batch] for a in batch], device=device()
            )
            logits = _INVERSE_TEMPERATURE * mentions @ partners.T
            optimizer.step((logits.logsumexp(1) - logits.masked_fill(~right, -torch.inf).logsumexp(1)).mean())


def _batches(examples: list[Example], random: np.random.Generator) -> Iterator[list[Example]]:
    for _ in range(_EPOCHS):
        groups = (np.arange(len(examples)) + random.integers(_NEIGHBOURS)) // _NEIGHBOURS
        order = np.argsort(random.permutation(len(examples) + 1)[groups], kind="stable")
        for start in range(0, len(order), _PAIRS_PER_STEP):
            yield [examples[at] for at in order[start : start + _PAIRS_PER_STEP]]
