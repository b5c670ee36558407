"""What a sentence says of a `planned` label: whether it is advised, weighed or refused, or has been done."""

from functools import cache
from typing import Literal

from mlcore.rules.cues import REACH, Cue
from mlcore.rules.matcher import Matcher
from mlcore.scheme import ABSENT, PRESENT, UNCERTAIN, UNMENTIONED, Label
from mlcore.text import TOKEN, Language, language

# What a sentence's place makes of a mention that has no cue: any is a plan under "Recommendation", and
# one such as "follow-up CT" is a plan in a conclusion. In an opening, even "6-month CT" is none.
Place = Literal["recommendation", "conclusion", "opening", ""]
_PLACES: dict[str, Place] = {"recommendation": "recommendation", "impression": "conclusion"}
_OPENING = 2

_AFTER = {"refusal": ABSENT, "doubt": UNCERTAIN, "advice": PRESENT}
_BEFORE = _AFTER | {"refusal before": ABSENT, "doubt before": UNCERTAIN, "advice before": PRESENT}
# How many words may stand between a mention and a cue that is only about its own phrase.
_NEAR = 2


@cache
def plan_cues(language: Language) -> Matcher[str]:
    cues = [(language.fill(cue), str(role)) for role, cues in language.plan_cues.items() for cue in cues]
    return Matcher(cues, language, inflect=False)


def place_of(section: str | None, sentences_before: int, is_last: bool) -> Place:
    """Without headings, a report opens with its title or its reason: "Annual CT. Follow-up examination."."""
    if section is not None:
        return _PLACES.get(section, "")
    if is_last:
        return "conclusion" if sentences_before else ""
    return "opening" if sentences_before < _OPENING else "conclusion"


def own_terms(label: Label, spoken: Language) -> tuple[str, ...]:
    """A planned label that is called "follow-up", and has no terms, takes the language's."""
    if label.terms or not label.planned:
        return label.terms
    words = TOKEN.findall(f"{label.key} , {label.title}")
    cues = [cue for each in (spoken, language("en")) for cue in plan_cues(each).find_longest(words)]
    is_follow_up = any("sequel" in roles for _, _, roles in cues)
    return (*spoken.plan_cues["sequel"], *spoken.plan_cues["study"]) if is_follow_up else ()


class Plans:
    """The cues of one sentence. Positions count tokens."""

    def __init__(self, words: list[str], language: Language, place: Place) -> None:
        self._words, self._language, self._place = words, language, place
        self._cues = {
            start: Cue(start, end, roles) for start, end, roles in plan_cues(language).find_longest(words)
        }

    def state(self, start: int, end: int) -> tuple[str, Cue | None]:
        """The state of the mention from `start` to `end`, and the cue that denies or hedges it."""
        first, last = self._stretch(start, end, ";")
        clause = self._stretch(start, end, ";,")
        left, right = self._between(first, start)[::-1], self._between(start, last)
        before = next((cue for cue in left if not cue.roles.isdisjoint(_BEFORE)), None)
        after = next((cue for cue in right if not cue.roles.isdisjoint([*_AFTER, "done"])), None)
        if self._is_done(start, end, clause, left, before, after):
            return UNMENTIONED, None
        said = [
            (cue, states[role])
            for cue, states in ((before, _BEFORE), (after, _AFTER))
            if cue
            for role in cue.roles & states.keys()
        ]
        own = [(cue, state) for cue, state in said if clause[0] <= cue.end and cue.start < clause[1]]
        is_due = any(
            "due" in cue.roles
            and (self._place != "opening" or (cue.start >= end and self._words[cue.start].isalpha()))
            for cue in self._between(*clause)
        )
        is_plan = bool(own) or self._has("sequel", start - _NEAR, end + 1) or self._place == "recommendation"
        if is_plan and (denial := self._denial(start, clause[0], left)):
            return ABSENT, denial
        # Beyond a comma, a refusal is of something else.
        said = own or [(cue, state) for cue, state in said if state != ABSENT or not is_due]
        for wanted in (ABSENT, UNCERTAIN):
            for cue, state in said:
                if state == wanted:
                    return state, cue
        if not (said or is_due or self._is_expected(start, end)):
            return UNMENTIONED, None
        condition = next((cue for cue in (*left, *right) if "condition" in cue.roles), None)
        return (UNCERTAIN, condition) if condition else (PRESENT, None)

    def only_announces(self, named: tuple[int, ...], others: list[tuple[int, ...]]) -> bool:
        """Whether this is the "follow-up" of "follow-up with CT", where another mention names the test."""
        start, end = named[0], named[-1] + 1
        cue = self._cues.get(start)
        if cue is None or "sequel" not in cue.roles or cue.end < end:
            return False
        first, last = self._stretch(start, end, ";,")
        return any(
            first <= other[0] < last
            and not self._has("sequel", other[0], other[0] + 1)
            and self.state(other[0], other[-1] + 1)[0] != UNMENTIONED
            for other in others
        )

    def _is_done(
        self,
        start: int,
        end: int,
        clause: tuple[int, int],
        left: list[Cue],
        before: Cue | None,
        after: Cue | None,
    ) -> bool:
        following = after if after and after.start < clause[1] else None
        is_advised = bool(before) or bool(following and "done" not in following.roles)
        for cue in left:
            if cue.start < clause[0] or not cue.roles.isdisjoint([*_BEFORE, "denial"]):
                break
            # Advice outweighs a cue that is a few words off: "recommend following this with CT".
            reach = (
                0 if is_advised else _NEAR + sum(it.end - it.start for it in self._between(cue.end, start))
            )
            if "done before" in cue.roles and start - cue.end <= reach + self._is_definite(start - 1):
                return True
        if following is None or "done" not in following.roles:
            return False
        return following.start <= end or not (before and before.end >= clause[0])

    def _is_definite(self, at: int) -> bool:
        return "definite" in self._language.classes(self._words[at])

    def _is_slight(self, at: int) -> bool:
        return self._words[at][0].isdigit() or self._language.is_connector(self._words[at])

    def _denial(self, start: int, first: int, left: list[Cue]) -> Cue | None:
        """The "no" of "no further imaging is needed", unlike that of "no nodules, CT in a year"."""
        for cue in left:
            if cue.start < first or not cue.roles.isdisjoint(_BEFORE):
                break
            if "denial" in cue.roles:
                named = {at for it in self._between(cue.end, start) for at in range(it.start, it.end)}
                others = [at for at in range(cue.end, start) if at not in named and not self._is_slight(at)]
                return cue if len(others) <= _NEAR and not self._has("due", start, start + 6) else None
        return None

    def _is_expected(self, start: int, end: int) -> bool:
        return self._place == "recommendation" or (
            self._place == "conclusion" and self._has("sequel", start - _NEAR - 1, end + 1)
        )

    def _stretch(self, start: int, end: int, marks: str) -> tuple[int, int]:
        """Around a mention, as far as one of these marks or a word such as "but"."""

        def parts(at: int) -> bool:
            return self._words[at] in marks or (at in self._cues and "break" in self._cues[at].roles)

        lowest, highest = max(start - REACH, 0), min(end + REACH, len(self._words))
        return (
            next((at + 1 for at in range(start - 1, lowest, -1) if parts(at)), lowest),
            next((at for at in range(end, highest) if parts(at)), highest),
        )

    def _between(self, start: int, end: int) -> list[Cue]:
        return [self._cues[at] for at in range(start, end) if at in self._cues]

    def _has(self, role: str, start: int, end: int) -> bool:
        return any(role in cue.roles for cue in self._between(start, end))
