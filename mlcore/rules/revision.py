"""Cues whose meaning depends on the rest of their sentence."""

from mlcore.rules.cues import AFTER, BEFORE, ENDS, JOINS, NEGATIONS, REACH, Cue, Cues
from mlcore.text.languages import Language
from mlcore.text.patterns import END
from mlcore.text.tokens import IMPLIED_COLON

_COLONS = (":", IMPLIED_COLON, "?", "(")
_ANSWER_ENDS = (END, ",", ";", ")")
_PHRASE_ENDS = ENDS | JOINS | {"with"}
_DEPENDENT = frozenset([":", "(", "undoing", "weighing before", "weighing after", "looking", "caveat"])
_LONGEST_FILLING = 6


def read_cues(words: list[str], language: Language) -> Cues:
    cues = Cues(words, language)
    if not _DEPENDENT.isdisjoint(cues.roles) or "?" in words:
        revised: list[Cue] = []
        for cue in cues.all:
            if "undoing" in cue.roles:
                _undo(revised)
            cue = _as_answer(cues, _as_supposed(cues, cue))
            while revised and revised[-1].start >= cue.start:
                revised.pop()
            revised.append(cue)
        cues.replace(revised)
    return cues


def _undo(earlier: list[Cue]) -> None:
    """What was "removed and reinserted", or "withdrawn by 2 cm", is still there."""
    for number in range(len(earlier) - 1, max(len(earlier) - REACH, 0) - 1, -1):
        roles = earlier[number].roles
        if not roles.isdisjoint(["negation after", "negation either", "removal before", "removal after"]):
            earlier[number] = earlier[number]._replace(roles=frozenset(["pseudo"]))
            return
        if not _PHRASE_ENDS.isdisjoint(roles):
            return


def _as_supposed(cues: Cues, cue: Cue) -> Cue:
    """To consider a diagnosis is to hedge it, and to consider a procedure is to plan it.

    What a limited study is said to look for is not said to be there, nor is what "may be missed", unless
    it is "the" one.
    """
    if "weighing before" in cue.roles:
        ends = (each.start for each in cues.between(cue.end, cue.end + REACH) if each.roles & _PHRASE_ENDS)
        is_plan = cues.has("procedure", cue.end, next(ends, cue.end + REACH))
        return cue._replace(roles=frozenset(["hypothetical before" if is_plan else "hedge before"]))
    if "weighing after" in cue.roles:
        is_plan = cues.has("procedure", _phrase_start(cues, cue), cue.start)
        return cue._replace(roles=frozenset(["hypothetical after" if is_plan else "hedge after"]))
    if "caveat" in cue.roles:
        is_known = cues.has("definite", _phrase_start(cues, cue), cue.start)
        return cue._replace(roles=frozenset(["stop" if is_known else "hypothetical after"]))
    if "looking" in cue.roles and cues.has("limit", max(cue.start - REACH, 0), cue.end + REACH):
        return cue._replace(roles=frozenset(["hypothetical before"]))
    return cue


def _phrase_start(cues: Cues, cue: Cue) -> int:
    ends = [each.end for each in cues.between(cue.start - REACH, cue.start) if each.roles & _PHRASE_ENDS]
    return max([cue.start - REACH, 0, *ends])


def _as_answer(cues: Cues, cue: Cue) -> Cue:
    """A cue that is all of a field's answer is about the field's name: "Effusion: there is none"."""
    if AFTER.isdisjoint(cue.roles) and BEFORE.isdisjoint(cue.roles):
        return cue
    colon = cue.start if cues.words[cue.start] in _COLONS else _past_fillers(cues, cue.start - 1, -1)
    if cues.words[colon] not in _COLONS:
        return cue
    is_closed = cues.words[cue.end - 1] in _ANSWER_ENDS
    if not (is_closed or cues.words[_past_fillers(cues, cue.end, 1)] in _ANSWER_ENDS):
        return cue
    if not NEGATIONS.isdisjoint(cue.roles - {"negation next"}):
        return Cue(colon, cue.end, frozenset(["negation after"]))
    is_hedge = not cue.roles.isdisjoint(["hedge before", "hedge after"])
    return Cue(colon, cue.end, frozenset(["hedge after"])) if is_hedge else cue


def _past_fillers(cues: Cues, position: int, step: int) -> int:
    for _ in range(_LONGEST_FILLING):
        if not cues.has("filler", position, position + 1):
            break
        position += step
    return max(position, 0)
