"""Labels a report from its scheme's terms."""

from functools import cache, lru_cache

from mlcore.errors import Refusal
from mlcore.rules.choices import Chooser, Read
from mlcore.rules.findings import DetailRules
from mlcore.rules.mentions import Mention, ParsedMention, RuleResult
from mlcore.rules.parsing import NO_LABELS, SentenceReader
from mlcore.rules.plans import place_of
from mlcore.rules.sites import is_under
from mlcore.scheme import PRESENT, STRENGTH, UNMENTIONED, Scheme, propagate
from mlcore.text import Range, language
from mlcore.text.memory import LONGEST_REMEMBERED
from mlcore.text.outlines import Outlines
from mlcore.text.sections import Outliner

_SENTENCES_REMEMBERED = 50_000
_ANSWERS_REMEMBERED = 5000


class RuleLabeler:
    """Safe to share between threads. What it remembers is bounded and stays in memory."""

    def __init__(self, scheme: Scheme) -> None:
        self.scheme = scheme
        self._outliner = _outliner(scheme.language)
        self._ignored = frozenset([*scheme.ignore_sections, "family"])
        self._defaults = scheme.defaults()
        self._flags = {key: state for key, state in self._defaults.items() if state != UNMENTIONED}
        self._reader = SentenceReader(scheme)
        self._choosers = [
            Chooser(label, scheme) for label in scheme.labels if label.ordered or any(label.options.values())
        ]
        self._has_plans = any(label.planned for label in scheme.labels)
        self._details = DetailRules(scheme) if scheme.detailed or scheme.numbers else None
        # Reports repeat their sentences, and far more so their answers.
        self._read_short = lru_cache(_SENTENCES_REMEMBERED)(self._reader.read)
        self._propagated = lru_cache(_ANSWERS_REMEMBERED)(self._propagate)

    def label(self, text: str, outlines: Outlines | None = None) -> RuleResult:
        """`outlines` is given the text's sentences, for whoever needs them next."""
        outline = self._outliner.outline(text)
        if outlines:
            outlines.keep(text, outline)
        read: list[Read] = []
        sections: list[str | None] = []
        mentions = []
        stated: dict[str, str] = {}
        last = len(text.rstrip())
        # The last heading of another organ, and the labels that do not count under it.
        heading, under = (0, 0), NO_LABELS
        for start, end, section in outline:
            if section in self._ignored:
                continue
            reader = self._read_short if end - start <= LONGEST_REMEMBERED else self._reader.read
            place = place_of(section, len(read), end >= last) if self._has_plans else ""
            sentence = start, end
            if under and not (section == sections[-1] and is_under(text, heading, read[-1][0][1], sentence)):
                under = NO_LABELS
            if (reading := reader(text[start:end], place, under)) is None:
                continue
            if reading.elsewhere:
                heading, under = sentence, reading.elsewhere
            read.append((sentence, reading))
            sections.append(section)
            for finding in reading.findings:
                mentions.append(_placed(finding, sentence, section))
                label, state = finding.label, finding.state
                if label not in stated or STRENGTH[state] > STRENGTH[stated[label]]:
                    stated[label] = state
        labels = self._propagated(frozenset(stated.items()))
        if self._choosers:
            labels = self._with_choices(labels, stated, text, read, mentions)
        result = RuleResult(dict(labels), tuple(mentions), tuple([each for each, _ in read]))
        return self._details.added_to(result, text, sections) if self._details else result

    def state_at(self, text: str, range: Range) -> Mention:
        """What the report says about the words in `range`, as a mention with no label.

        Its state is `unmentioned` where `label` would not count a mention there, except that the
        words of "no new nodules" are absent although they deny no label.
        """
        if not 0 <= range[0] < range[1] <= len(text):
            raise Refusal(f"The range {list(range)} is not inside the text. Give a start and a later end.")
        for start, end, section in self._outliner.outline(text):
            if start < range[1] and range[0] < end:
                finding = self._reader.read_range(text[start:end], range[0] - start, range[1] - start)
                if section in self._ignored or self._reader.read(text[start:end]) is None:
                    finding.state, finding.cue = UNMENTIONED, None
                finding.range = range[0] - start, range[1] - start
                return _placed(finding, (start, end), section)
        return Mention("", UNMENTIONED, range, range)

    def _with_choices(
        self,
        labels: dict[str, str],
        stated: dict[str, str],
        text: str,
        read: list[Read],
        mentions: list[Mention],
    ) -> dict[str, str]:
        for chooser in self._choosers:
            if chooser.parent is None or labels[chooser.parent] == PRESENT:
                option, evidence = chooser.choose(text, read)
                if option:
                    stated[chooser.key] = option
                    mentions += evidence
        mentions.sort(key=lambda mention: mention.range)
        return self._propagated(frozenset(stated.items()))

    def _propagate(self, stated: frozenset[tuple[str, str]]) -> dict[str, str]:
        # An unmentioned finding implies nothing, so it is quicker to leave those out and add them after.
        labels = self._defaults | propagate(self.scheme, self._flags | dict(stated))
        return {key: labels[key] for key in self.scheme.by_key if key in labels} if self._choosers else labels


@cache
def _outliner(code: str) -> Outliner:
    return Outliner(language(code))


def _placed(finding: ParsedMention, sentence: Range, section: str | None) -> Mention:
    offset, (start, end), cue = sentence[0], finding.range, finding.cue
    if cue:
        cue = (offset + cue[0], offset + cue[1])
    range, historical = (offset + start, offset + end), finding.historical or section == "history"
    return Mention(finding.label, finding.state, range, sentence, cue, historical, finding.side)
