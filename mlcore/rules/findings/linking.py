"""Follows findings from sentence to sentence: under titles, down lists, and into the impression."""

import re
from collections.abc import Container
from dataclasses import dataclass, field

from mlcore.rules.findings.drafts import Details, Draft, Drafts, Given, Telling, are_close
from mlcore.rules.findings.pieces import Piece
from mlcore.rules.findings.rows import PLACE, Row
from mlcore.rules.findings.sentence import Description, Subject
from mlcore.rules.findings.stated import NAMED
from mlcore.scheme import ABSENT, CHANGE, INTERVAL, PRIOR_SIZE, SIDE, SIZE
from mlcore.text import Range

_BULLET = re.compile(r"(?:[-–—*•>]|\d[.)/]|\b[a-z]\))\s*$")
_LONGEST_BULLET = 8


@dataclass(slots=True)
class _Topic:
    """What a sentence with no finding's name in it would be about."""

    drafts: list[Draft] = field(default_factory=list)
    # The finding as the words that named it gave it. "Another" and the items of a list start from this.
    lead: Draft | None = None
    # A finding that says too little to stand alone, such as "multiple nodules". Its first item replaces it.
    group: Draft | None = None
    # The lead ended in a colon.
    is_list: bool = False
    # What the last lesion was said to be like, in case the next words name it: "This is a cyst."
    lesion: list[Details] = field(default_factory=list)


class Linker:
    """Reads one report."""

    def __init__(self, text: str, detailed: Container[str], planned: Container[str]) -> None:
        self.drafts = Drafts(text)
        self._text = text
        self._detailed, self._planned = detailed, planned
        self._topic = _Topic()
        # The plans of the sentence before.
        self._plans: list[Draft] = []
        # The place that a title gives, and the one that the last sentence gave an organ.
        self._title: Details = {}
        self._organ: Details = {}
        self._title_is_inline = self._after_title = False
        self._sentence: Range = (0, 0)
        self._section: str | None = None
        self._corrects = self._has_bullet = self._opens_line = False

    @property
    def is_following(self) -> bool:
        """Whether even a sentence with no finding in it matters, since it may go on or change the subject."""
        return bool(self._topic.lead or self._topic.lesion or self._plans or self._organ)

    def pass_over(self, piece: Piece, changes_subject: bool) -> None:
        """Take a sentence that says nothing of a finding."""
        if changes_subject:
            self._topic = _Topic()
        if self.is_following or self._title:
            self._move_to(piece, is_plain=False)
            self._organ, self._plans, self._after_title = {}, [], False
        self._sentence, self._section = (piece.start, piece.end), piece.section

    def read(self, piece: Piece, description: Description) -> None:
        self._corrects = piece.corrects
        self._move_to(piece, description.is_plain)
        self._take_title(description)
        plans, self._plans = self._plans, []
        for subject in description.subjects:
            rows = list(map(self._placed, subject.rows))
            if INTERVAL in rows[0] and not subject.mentions:
                interval = rows[0].pop(INTERVAL)
                for plan in plans:
                    plan.details.setdefault(INTERVAL, interval)
            if subject.mentions:
                self._mention(subject, rows)
            else:
                self._unnamed(subject, rows, description)
        self._organ = self._placed(description.organ) if description.organ else {}
        lead = self._topic.lead
        if lead and lead.told == piece.start and description.opens_list:
            self._topic.is_list = True

    def _move_to(self, piece: Piece, is_plain: bool) -> None:
        sentence, section = (piece.start, piece.end), piece.section
        # An addendum at the top of a report is read last.
        gap = self._text[self._sentence[1] : sentence[0]] if sentence >= self._sentence else "\n\n"
        breaks = gap.count("\n")
        self._has_bullet = gap != " " and bool(_BULLET.search(gap[-_LONGEST_BULLET:]))
        self._opens_line = bool(breaks)
        starts_afresh = section != self._section or (
            breaks > 1 and not (self._after_title or self._has_bullet)
        )
        if starts_afresh or (breaks and not (self._has_bullet or self._topic.is_list or is_plain)):
            self._topic = _Topic()
        if starts_afresh or (breaks and self._title_is_inline and not self._has_bullet):
            self._title = {}
        if breaks or starts_afresh:
            self._organ = {}
        self._sentence, self._section = sentence, section

    def _take_title(self, description: Description) -> None:
        if title := description.title:
            # "Masses:" under "LEFT BREAST" is part of it, and "Lower pole:" under "Left kidney:".
            if SIDE in title.place or (self._title_is_inline and not title.place) or title.is_major:
                self._title, self._title_is_inline = self._placed(title.place), not title.stands_alone
        elif self._title_is_inline and any(it.kind == "organ" for it in description.subjects):
            self._title = {}
        self._after_title = bool(title and title.stands_alone)

    def _placed(self, row: Row) -> Details:
        offset = self._sentence[0]
        return {
            key: Given(it.value, ((offset + it.range[0], offset + it.range[1]),), it.use)
            for key, it in row.items()
        }

    def _with_title(self, details: Details, subject: Subject) -> Details:
        if not (self._organ or self._title):
            return details
        for place in ({} if subject.has_organ else self._organ, self._title):
            if place and (
                SIDE not in details or SIDE not in place or details[SIDE].value == place[SIDE].value
            ):
                details = place | details
        return details

    def _mention(self, subject: Subject, rows: list[Details]) -> None:
        label, state, _ = subject.mentions[0]
        topic, offset = self._topic, self._sentence[0]
        if subject.explains and topic.lesion and len(rows) == 1:
            rows = [lesion | rows[0] for lesion in topic.lesion]
        if state == ABSENT:
            rows = list(filter(_has_resolved, rows))
        if label not in self._detailed or not rows:
            # "No effusion" changes the subject only in a sentence of its own.
            if not subject.is_minor and (rows or not topic.drafts or topic.drafts[0].told != offset):
                self._topic = _Topic(lesion=rows)
            return
        is_planned = label in self._planned
        rows = rows if is_planned else [self._with_title(row, subject) for row in rows]
        ranges = [(offset + start, offset + end) for _, _, (start, end) in subject.mentions]
        common = rows[0]
        if len(rows) > 1:
            common = {
                key: it
                for key, it in common.items()
                if key == SIZE or all(row.get(key) == it for row in rows)
            }
        first = Draft(label, state, ranges, common, self._section, offset, subject.is_plural)
        if subject.explains and topic.drafts and topic.drafts[0].label == label and len(rows) == 1:
            for draft in topic.drafts:
                draft.absorb(first)
            return
        if subject.which == "member" and topic.group and topic.group.label == label:
            self._items(subject, rows, ranges)
            return
        telling = Telling(subject.which == "another", subject.is_definite, self._corrects, is_planned)
        told: list[Draft] = []
        for row in rows:
            draft = Draft(label, state, [*ranges], dict(row), self._section, offset, subject.is_plural)
            told += self.drafts.add(draft, telling, told)
        if is_planned:
            self._plans = told
        elif not subject.is_minor:
            is_vague = SIZE not in told[0].details and (subject.is_plural or not told[0].details)
            self._topic = _Topic(told, first, told[0] if is_vague and len(told) == 1 else None, lesion=rows)
            if topic.is_list and self._has_bullet and topic.lead and topic.lead.label == label:
                self._topic.lead, self._topic.is_list = topic.lead, True

    def _unnamed(self, subject: Subject, rows: list[Details], description: Description) -> None:
        kind = subject.kind
        tells_one = any(key in row for row in rows for key in (SIZE, *PLACE))
        measured = [it for it in self._topic.drafts if SIZE in it.details]
        is_past = all(SIZE not in row or row[SIZE].use == "past" for row in rows)
        if kind == "member" and len(measured) > 1 and is_past:
            # "Nodules of 4 and 9 mm; the largest was 6 mm."
            self._topic.drafts = [max(measured, key=lambda it: it.size() or 0)]
            self._go_on(subject, rows)
        elif tells_one and self._is_item(subject, description):
            self._items(subject, rows, [])
        elif kind == "same" or (kind in ("bare", "member") and description.is_plain):
            self._go_on(subject, rows)
        elif self._topic.is_list and description.title and not subject.has_organ:
            # "Right lung:" only divides the list.
            return
        elif kind == "part":
            self._go_on(subject, [{key: it for key, it in rows[0].items() if it.use == NAMED}])
        elif kind in ("organ", "thing", "lesion") and not subject.explains:
            self._topic = _Topic(lesion=[] if kind == "organ" else rows)
        elif kind == "bare" and any(SIZE in row for row in rows):
            # Something that the rules do not know has been measured.
            self._topic = _Topic()

    def _is_item(self, subject: Subject, description: Description) -> bool:
        """Whether words that name no finding tell of one more of the last kind."""
        topic = self._topic
        if topic.lead is None or subject.kind in ("thing", "part", "same"):
            return False
        if subject.which:
            return True
        if description.title and description.title.stands_alone and SIZE not in subject.rows[0]:
            return False
        if subject.kind == "organ" and subject.has_organ and not (topic.is_list and self._has_bullet):
            return False
        if not topic.lead.is_plural and description.is_plain and topic.drafts:
            # "Nodule 1:", then "Location: ..." and "Size: ..." on lines of their own.
            known = topic.drafts[-1].details
            if not any(key in known for row in subject.rows for key in row if key != SIDE):
                return False
        if self._has_bullet:
            return topic.is_list or topic.lead.is_plural
        is_line = self._opens_line and (
            description.is_plain or any(row.keys() & PLACE for row in subject.rows)
        )
        return (topic.is_list and is_line) or bool(
            topic.lead.is_plural and description.title and description.is_plain
        )

    def _go_on(self, subject: Subject, rows: list[Details]) -> None:
        """More about what was last spoken of: "It measures 6 mm"."""
        topic = self._topic
        if len(topic.lesion) == len(rows):
            topic.lesion = [row | lesion for row, lesion in zip(rows, topic.lesion, strict=True)]
        if len(rows) > len(topic.drafts) > 0:
            self._items(subject, rows, [])
            return
        for number, draft in enumerate(topic.drafts):
            row = dict(rows[number if len(rows) == len(topic.drafts) else 0])
            if SIZE in row and SIZE in draft.details and not self._corrects:
                if row[SIZE].use == "past":
                    row[PRIOR_SIZE] = row.pop(SIZE)
                elif row[SIZE].use == "now" or draft.details[SIZE].use == "past":
                    draft.details.setdefault(PRIOR_SIZE, draft.details.pop(SIZE))
                elif _place(row) or (subject.kind == "bare" and _is_another_size(row[SIZE], draft)):
                    self._items(subject, rows, [])
                    return
            draft.details = draft.details | row if self._corrects else row | draft.details
            topic.group = None if SIZE in row else topic.group

    def _items(self, subject: Subject, rows: list[Details], ranges: list[Range]) -> None:
        """Findings that the words before them name: the items of a list, "the largest", "another"."""
        topic, offset = self._topic, self._sentence[0]
        if (lead := topic.lead) is None:
            return
        is_member = lead.is_plural and (subject.which != "another" or SIZE not in lead.details)
        common = {
            key: given
            for key, given in lead.details.items()
            if (is_member or key == SIDE) and key not in (SIZE, PRIOR_SIZE) and given.value != "both"
        }
        topic.drafts = []
        for row in rows:
            details = common | self._with_title(row, subject)
            state = ABSENT if _has_resolved(row) else lead.state
            if (group := topic.group) and subject.which != "another":
                group.details |= details
                group.ranges += ranges
                group.state, group.is_plural, topic.group = state, False, None
                topic.drafts.append(group)
            else:
                draft = Draft(lead.label, state, lead.ranges + ranges, details, self._section, offset)
                topic.drafts += self.drafts.add(draft, Telling(is_other=True), topic.drafts)


def _is_another_size(size: Given, draft: Draft) -> bool:
    """Whether "Segment 3, 22 mm." is more than a further axis of the finding before it."""
    axes = draft.details[SIZE].value
    return (
        not size.use
        and isinstance(size.value, tuple)
        and isinstance(axes, tuple)
        and not are_close(size.value, axes)
    )


def _has_resolved(details: Details) -> bool:
    return CHANGE in details and details[CHANGE].value == "resolved"


def _place(details: Details) -> Details:
    return {key: given for key, given in details.items() if key in PLACE}
