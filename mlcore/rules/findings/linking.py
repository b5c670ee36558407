"""Follows findings from sentence to sentence: under titles, down lists, and into the impression."""

import re
from collections.abc import Container

from mlcore.rules.findings.drafts import Draft, Given, likeness
from mlcore.rules.findings.rows import PLACE, Row
from mlcore.rules.findings.sentence import Description, Subject
from mlcore.scheme import ABSENT, CHANGE, PRESENT, PRIOR_SIZE, SIDE, SIZE, ZONE
from mlcore.text import Range

_BULLET = re.compile(r"(?:[-–—*•>]|\d[.)/]|\b[a-z]\))\s*$")
# No report tells more than this many findings of one label again, and it keeps a long text linear.
_REMEMBERED = 60

Details = dict[str, Given]


class Linker:
    """Reads one report."""

    def __init__(self, text: str, detailed: Container[str], planned: Container[str]) -> None:
        self.drafts: list[Draft] = []
        self._text = text
        self._detailed, self._planned = detailed, planned
        # What a sentence with no noun of its own would be about.
        self._topic: list[Draft] = []
        # The finding that a list is about, as its lead-in gave it.
        self._lead: Draft | None = None
        # The first item takes the place of this one, if it says too little to stand alone.
        self._group: Draft | None = None
        self._is_listing = False
        # What the last unnamed lesion was said to be like, in case the next words name it.
        self._lesion: list[Details] = []
        self._title: Details = {}
        self._title_is_inline = self._after_title = False
        self._organ: Details = {}
        self._sentence: Range = (0, 0)
        self._section: str | None = None
        self._corrects = self._is_item = False

    @property
    def is_following(self) -> bool:
        """Whether even a sentence with no value matters, since it may change the subject."""
        return bool(self._topic or self._lesion or self._lead or self._organ or self._title)

    def read(self, sentence: Range, section: str | None, description: Description) -> None:
        self._move_to(sentence, section, description)
        subjects = description.subjects
        if not any(it.kind != "bare" or it.rows[0] for it in subjects):
            return
        for subject in subjects:
            rows = [self._placed(row) for row in subject.rows]
            if subject.mentions:
                self._mention(subject, rows)
            elif not subject.is_minor:
                self._unnamed(subject, rows, description)
        if self._lead and self._text[sentence[1] - 1] == ":" and self._lead.told == sentence[0]:
            self._is_listing = True

    def _move_to(self, sentence: Range, section: str | None, description: Description) -> None:
        gap = self._text[self._sentence[1] : sentence[0]]
        is_new_paragraph = gap.count("\n") > 1 and not self._after_title
        self._is_item = bool(_BULLET.search(gap[-8:]))
        self._corrects = self._corrects or description.corrects
        if section != self._section or is_new_paragraph:
            self._title = {}
            if section != self._section or not self._is_item:
                self._forget()
        if "\n" in gap:
            self._organ = {}
            if not (self._is_item or self._is_listing or description.is_plain):
                self._forget()
        self._sentence, self._section = sentence, section
        title = description.title
        if title or (title is not None and (self._title_is_inline or self._text[slice(*sentence)].isupper())):
            self._title, self._title_is_inline = self._placed(title), not description.is_only_title
        self._after_title = description.is_only_title

    def _forget(self) -> None:
        self._topic, self._lesion, self._lead, self._group, self._is_listing = [], [], None, None, False

    def _placed(self, row: Row) -> Details:
        offset = self._sentence[0]
        return {
            key: Given(it.value, ((offset + it.range[0], offset + it.range[1]),), it.use)
            for key, it in row.items()
        }

    def _with_title(self, details: Details) -> Details:
        for place in (self._organ, self._title):
            if place and (
                SIDE not in details or SIDE not in place or details[SIDE].value == place[SIDE].value
            ):
                details = place | details
        return details

    def _mention(self, subject: Subject, rows: list[Details]) -> None:
        label, state, _ = subject.mentions[0]
        offset = self._sentence[0]
        ranges = [(offset + it.range[0], offset + it.range[1]) for it in subject.mentions]
        if subject.explains and self._lesion and len(rows) == 1:
            rows = [lesion | rows[0] for lesion in self._lesion]
        is_resolved = state == ABSENT and any(
            CHANGE in row and row[CHANGE].value == "resolved" for row in rows
        )
        if label not in self._detailed or (state == ABSENT and not is_resolved):
            if not subject.is_minor and state != ABSENT:
                self._forget()
                self._lesion = rows
            elif subject.kind == "mention" and self._topic and self._topic[0].told != offset:
                self._forget()
            return
        is_planned = label in self._planned
        drafts = [
            Draft(
                label,
                state,
                [*ranges],
                row if is_planned else self._with_title(row),
                self._section,
                offset,
                subject.is_plural,
            )
            for row in rows
        ]
        if subject.explains and self._topic and self._topic[0].label == label and len(drafts) == 1:
            for draft in self._topic:
                draft.absorb(drafts[0])
            return
        if subject.which == "member" and self._group and self._group.label == label:
            self._items(rows, ranges)
            return
        told = [each for draft in drafts for each in self._add(draft, subject, drafts)]
        if not (subject.is_minor or is_planned):
            self._topic, self._lesion = told, rows
            first = drafts[0]
            if not (self._is_listing and self._is_item and self._lead and self._lead.label == label):
                self._is_listing = False
                self._lead = Draft(
                    label, state, ranges, dict(first.details), self._section, offset, subject.is_plural
                )
            is_group = (
                len(told) == 1 and SIZE not in told[0].details and (subject.is_plural or not told[0].details)
            )
            self._group = told[0] if is_group else None

    def _unnamed(self, subject: Subject, rows: list[Details], description: Description) -> None:
        kind, lead = subject.kind, self._lead
        is_item = lead is not None and (
            self._is_listing
            or (self._is_item and lead.is_plural and "\n" in self._text[lead.told : self._sentence[0]])
        )
        is_item = is_item and (self._is_item or self._text[: self._sentence[0]].rstrip(" ").endswith("\n"))
        is_telling = any(key in row for row in rows for key in (SIZE, *PLACE))
        if kind == "organ" and not (
            lead and is_telling and (is_item or (description.title and description.is_plain and self._group))
        ):
            self._forget()
            self._organ = {key: rows[0][key] for key in PLACE if key in rows[0]} if len(rows) == 1 else {}
        elif (
            lead
            and is_telling
            and (kind in ("another", "member") or (is_item and kind in ("bare", "lesion", "organ")))
        ):
            self._items(rows, [], is_other=kind == "another")
        elif kind == "same" or (kind in ("bare", "member") and description.is_plain):
            self._go_on(rows)
        elif kind == "part" or (kind == "bare" and not is_telling) or subject.explains:
            return
        elif kind != "another":
            self._forget()
            self._lesion = rows if kind == "lesion" else []

    def _go_on(self, rows: list[Details]) -> None:
        """More about what was last spoken of: "It measures 6 mm"."""
        if len(self._lesion) == len(rows):
            self._lesion = [row | lesion for row, lesion in zip(rows, self._lesion, strict=True)]
        if len(rows) > len(self._topic) > 0:
            self._items(rows, [])
            return
        for number, draft in enumerate(self._topic):
            row = dict(rows[number if len(rows) == len(self._topic) else 0])
            if SIZE in row and SIZE in draft.details:
                if row[SIZE].use == "past":
                    row[PRIOR_SIZE] = row.pop(SIZE)
                elif row[SIZE].use == "now" or draft.details[SIZE].use == "past":
                    draft.details.setdefault(PRIOR_SIZE, draft.details.pop(SIZE))
                elif any(key in row for key in PLACE):
                    self._items(rows, [])
                    return
            draft.details = draft.details | row if self._corrects else row | draft.details

    def _items(self, rows: list[Details], ranges: list[Range], *, is_other: bool = False) -> None:
        """Findings that are named only by the words before them: an item of a list, "the largest"."""
        if not (lead := self._lead):
            return
        is_list = lead.is_plural and not is_other
        common = {
            key: given
            for key, given in lead.details.items()
            if is_list and key not in (SIZE, PRIOR_SIZE) and given.value != "both"
        }
        self._topic = []
        for row in rows:
            if SIDE not in row and SIDE in lead.details and lead.details[SIDE].value != "both":
                row = {SIDE: lead.details[SIDE]} | self._with_title(row)
            details = common | self._with_title(row)
            if (group := self._group) and not is_other:
                group.details = group.details | details
                group.ranges += ranges
                group.is_plural, self._group = False, None
                self._topic.append(group)
                continue
            # Its own words keep it apart from the others that share the lead-in.
            own = [it for key in (SIZE, ZONE, SIDE) if key in row for it in row[key].evidence][:1]
            draft = Draft(
                lead.label,
                lead.state,
                [*lead.ranges, *ranges, *own],
                details,
                self._section,
                self._sentence[0],
            )
            self._topic += self._add(draft, Subject("another", (), [], "another"), self._topic)

    def _add(self, new: Draft, subject: Subject, siblings: list[Draft]) -> list[Draft]:
        """Add a draft, or tell those that it repeats. Return the ones that it is about."""
        scored = [
            (score, known)
            for known in self.drafts[-_REMEMBERED:]
            if known.label == new.label
            and (known.state == ABSENT) == (new.state == ABSENT)
            and known not in siblings
            and (score := self._repeats(known, new, subject)) is not None
        ]
        if not scored:
            self.drafts.append(new)
            return [new]
        best = max(score for score, _ in scored)
        is_summary = SIZE not in new.details and (
            new.is_plural or (SIDE in new.details and new.details[SIDE].value == "both")
        )
        told = [known for score, known in scored if is_summary or score == best]
        if not is_summary:
            # Of equals, one not yet told again; within a section, the one last spoken of.
            fresh = [known for known in told if known.told < self._section_start(known)]
            told = fresh[:1] or told[-1:]
        for known in told:
            is_vague = known.is_plural and SIZE not in known.details and SIZE in new.details
            if is_vague and SIDE in new.details and known.section == new.section:
                known.details.pop(SIDE, None)
            known.absorb(new, is_summary=len(told) > 1, corrects=self._corrects)
        return told

    def _section_start(self, known: Draft) -> int:
        return self._sentence[0] if known.section != self._section else 0

    def _repeats(self, known: Draft, new: Draft, subject: Subject) -> int | None:
        score = likeness(known, new, clashes_allowed=self._corrects and known.told < new.told)
        if score is None or self._corrects or new.label in self._planned:
            return score
        are_sized = SIZE in known.details and SIZE in new.details
        if known.told == new.told:
            return None if are_sized or subject.which == "another" else score
        if known.section != new.section:
            return score
        is_empty = not known.details
        if subject.which == "another" and not is_empty:
            return None
        is_apart = new.section is None and "\n\n" in self._text[known.told : new.told]
        if subject.is_definite or is_apart or is_empty:
            return score
        is_new = CHANGE in new.details and new.details[CHANGE].value == "new" and SIZE in known.details
        if is_new and CHANGE not in known.details:
            return None
        if are_sized:
            return score if new.section is None and score > 4 else None
        # "Nodules" after one nodule are others.
        return (
            None
            if new.is_plural and SIZE in known.details and not known.is_plural and new.details and not score
            else score
        )


def state_of(draft: Draft) -> str:
    """A finding that has resolved is a row like the others."""
    return PRESENT if draft.state == ABSENT else draft.state
