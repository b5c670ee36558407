"""A study whose people do things at random, through the real services. Each rule checks what it promises."""

import datetime
import shutil
from collections import Counter
from contextlib import suppress
from functools import partial

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.utils import timezone
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from annotator.models import Gold, Membership, Reading, Seat
from annotator.selectors.reading import own_readings, tasks
from annotator.services import scheme_edits
from annotator.services.archive import exclusions, importing
from annotator.services.background import jobs
from annotator.services.backup import restoring, writing
from annotator.services.learning import enlargement, rounds
from annotator.services.project import projects, team
from annotator.services.reading import queue, readings, seats
from mlcore.annotation import Annotation, Finding, agreeing, carried_over
from mlcore.errors import Refusal
from mlcore.loop.settings import RoundSettings
from mlcore.records import Edition, Record, Span, Status
from mlcore.scheme import propagate
from tests.promises import checks
from tests.support.lab import SCHEME, TEXTS, Lab, records
from tests.support.marking import BOTH, ENTITIES_ONLY
from tests.support.nodules import CT

SCHEMES = {"labels": SCHEME, "entities": ENTITIES_ONLY, "both": BOTH, "findings": CT}
PEOPLE = ("rosa", "ben", "judy")
chance = st.randoms(use_true_random=True)
PAGES = (
    "",
    "reports/",
    "reports/imports/",
    "reports/follow-ups/",
    "scheme/",
    "rounds/",
    "agreement/",
    "agreement/pilot/",
    "evaluation/",
)


class Study(RuleBasedStateMachine):
    restores_left = float("inf")
    was_restored = False
    happened = Counter()

    @initialize(asks_for=st.sampled_from(list(SCHEMES)), readers=st.integers(1, 2), random=chance)
    def begin(self, asks_for, readers, random):
        self.happened[f"studies of {asks_for}"] += 1
        self.lab = Lab(scheme=SCHEMES[asks_for], readers=readers, evaluation_size=random.choice([0, 2]))
        self.project = self.lab.project
        self.lab.add(8)
        queue.request(self.project, self.some_reports(random, 4))
        # By report id and text: the scheme that each person saw, and their annotation.
        self.said = []
        self.saved = set()
        # Hypothesis leaves out many rules in each run, and a study that nobody has read tests little.
        self.read_or_adjudicate(random, random.choices(PEOPLE, k=6))

    def teardown(self):
        with connection.constraint_checks_disabled():
            call_command("flush", interactive=False, inhibit_post_migrate=True)
        for folder in ("models", "backups"):
            shutil.rmtree(settings.HOME / folder, ignore_errors=True)

    # Imports

    def some_records(self, random):
        scheme, stored = self.project.scheme, {it.external_id: it for it in self.project.reports.current()}
        is_gold, from_hospital = random.random() < 0.5, random.random() < 0.25
        for made in random.sample(records(12), random.randint(1, 4)):
            known = stored.get(made.id)
            text = known.text if known else made.text
            if random.random() < 0.25:
                text = random.choice([made.text, *TEXTS[:2]])
            edition = None
            if from_hospital:
                issued = datetime.datetime(2024, 5, random.randint(1, 4))
                edition = random.choice(
                    [*(Edition.of(it, issued) for it in Status), Edition.cancellation(issued)]
                )
            labels = _some_labels(random, scheme.labels) if is_gold else None
            findings = None
            if labels and scheme.detailed and random.random() < 0.7:
                implied = propagate(scheme, labels)
                findings = carried_over(scheme, implied, _some_findings(random, scheme, implied), scheme)
            yield Record(
                made.id,
                text,
                site=random.choice(["", made.site, made.site, made.site, "east"]),
                patient=random.choice(["", made.patient, made.patient, made.patient, "p0"]),
                date=random.choice([None, None, datetime.date(2024, 1, random.randint(1, 2))]),
                meta=random.choice([{}, {}, {"ward": random.choice("AB")}]),
                labels=labels,
                findings=findings,
                spans=_some_spans(random, scheme, text) if is_gold and scheme.spans else None,
                split="test" if is_gold and random.random() < 0.15 else "train",
                edition=edition,
            )

    def import_some(self, random):
        """Returns the new batch, if the import changed anything."""
        given, before = list(self.some_records(random)), checks.state_of(self.project)
        earlier = list(self.project.batches.values_list("pk", flat=True))
        try:
            outcome = importing.store(self.project, given, ["in.jsonl"], corrections=random.random() < 0.7)
        except Refusal:
            assert checks.state_of(self.project) == before
            return None
        checks.import_accounts_for(given, outcome, before, checks.state_of(self.project))
        self.said += [(it.id, it.text, self.project.scheme, it.annotation or Annotation()) for it in given]
        batch = self.project.batches.exclude(pk__in=earlier).first()
        assert batch or checks.state_of(self.project) == before
        return batch

    @rule(random=chance)
    def import_or_correct(self, random):
        self.import_some(random)

    @rule(random=chance, count=st.integers(1, 3))
    def import_and_take_back(self, random, count):
        steps = [(checks.state_of(self.project), self.import_some(random)) for _ in range(count)]
        for before, batch in reversed(steps):
            if batch:
                importing.take_back(batch)
            assert checks.state_of(self.project) == before

    @rule(random=chance)
    def take_back_any_import(self, random):
        before = checks.state_of(self.project)
        for batch in _sample(random, self.project.batches.order_by("pk")[1:], 1):
            try:
                importing.take_back(batch)
                self.happened["an older import was taken back"] += 1
            except Refusal:
                assert checks.state_of(self.project) == before

    # Reading

    def member(self, name):
        return Membership.objects.filter(project=self.project, user__username=name).first()

    def answer(self, random, item, member, seat, meanwhile=lambda: None):
        task = tasks.prepare(item, member, seat)
        scheme = task.version.scheme
        asked = tasks.asked(scheme, item)
        # Mostly what the task offers, so that two readers often agree.
        offered = scheme.defaults() | task.stated
        stated = {it.key: offered[it.key] for it in asked if it.key in offered}
        spans = () if item.asks_for_entities(scheme) else None
        is_own = random.random() < 0.6
        if is_own:
            stated |= _some_labels(random, asked)
            spans = None if spans is None else _some_spans(random, scheme, item.report.text)
        findings = None
        if keys := item.detailed(scheme):
            implied = own_readings.implied(scheme, item, stated)
            own = _some_findings(random, scheme, implied) if is_own else ()
            findings = tuple(it for it in agreeing(scheme, implied, own) if it.label in keys)
        said = Annotation(stated, spans, findings=findings)
        answers = readings.Submission(
            task.version,
            said,
            task.saved.revision if task.saved else 0,
            rules_on=task.rules_on,
            round_id=self.project.current_round_id,
        )
        meanwhile()
        reading = readings.submit(item, member, answers)
        self.saved.add(reading.pk)
        self.said.append((item.report.external_id, item.report.text, scheme, said))
        self.happened[f"saved: {reading.kind}"] += 1
        item.refresh_from_db()
        is_last_word = item.state == "settled" and checks.last_question(item.report) == item
        if is_last_word and item.verdict.version == task.version and reading in checks.deciding(item):
            implied = own_readings.implied(scheme, item, stated)
            gold = Gold.objects.get(report=item.report).annotation.labels
            # A parent that is read again by itself stays as a label under it, which stands, implies.
            standing = {key: gold[key] for key in scheme.by_key if key in gold and key not in implied}
            raised = {
                key for key, it in propagate(scheme, standing).items() if it in ("present", "uncertain")
            }
            settled = {key: it for key, it in item.verdict.annotation.labels.items() if key not in raised}
            assert {key: gold[key] for key in implied if key in settled} == settled
            checks.findings_reached_the_gold(item)

    @rule(random=chance, names=st.lists(st.sampled_from(PEOPLE), min_size=1, max_size=6))
    def read_or_adjudicate(self, random, names):
        for name in names:
            if (member := self.member(name)) and (seat := seats.take_next(member)):
                self.answer(random, seat.item, member, seat)

    @rule(random=chance, name=st.sampled_from(PEOPLE), what=st.sampled_from(["exclude", "import", "edit"]))
    def read_while_an_admin_works(self, random, name, what):
        if (member := self.member(name)) and (seat := seats.take_next(member)):
            meanwhile = {
                "exclude": partial(exclusions.exclude, self.project, [seat.item.report_id], "Unreadable"),
                "import": partial(self.import_some, random),
                "edit": partial(self.edit_the_scheme, random),
            }
            self.answer(random, seat.item, member, seat, meanwhile[what])

    @rule(random=chance)
    def revise(self, random):
        for reading in _sample(random, self.project.readings.order_by("pk"), 1):
            if member := self.member(reading.reader.username):
                roles = {"reading": member.is_reader, "adjudication": member.is_adjudicator}
                has_role = roles.get(own_readings.latest(reading.item, member).kind, True)
                try:
                    self.answer(random, reading.item, member, seats.retake(reading.item, member))
                except Refusal:
                    assert not has_role
                else:
                    assert has_role

    @rule(name=st.sampled_from(PEOPLE), then=st.sampled_from(["hold", "skip", "leave"]))
    def open_a_report(self, name, then):
        if (member := self.member(name)) and (seat := seats.take_next(member)):
            if then == "skip":
                seats.skip(seat.item, member)
            elif then == "leave":
                Seat.objects.filter(pk=seat.pk, held_until__isnull=False).update(held_until=timezone.now())

    # The admin's work

    def some_reports(self, random, count):
        return _sample(
            random, self.project.reports.current().order_by("pk").values_list("pk", flat=True), count
        )

    @rule(random=chance, how=st.sampled_from(["search", "missing", "missing", "pilot", "enlarge"]))
    def queue_reports(self, random, how):
        with checks.gold_unchanged(self.project), suppress(Refusal):
            if how == "search":
                queue.request(self.project, self.some_reports(random, 3))
            elif how == "missing":
                queue.queue_missing(self.project, list(self.project.scheme.by_key))
            elif how == "pilot":
                queue.add_pilot(self.project, 2)
            else:
                enlargement.enlarge(self.project, 1, from_size=enlargement.size_of(self.project))

    @rule(random=chance)
    def edit_the_scheme(self, random):
        with checks.gold_unchanged(self.project), suppress(Refusal):
            for _ in range(random.randint(1, 3)):
                scheme_edits.save(self.project, self.project.version, _some_edit(random, self.project), None)
            if random.random() < 0.5:
                queue.queue_missing(self.project, list(self.project.scheme.by_key))

    @rule(name=st.sampled_from(PEOPLE), roles=st.sets(st.sampled_from(["reader", "adjudicator"])))
    def change_the_team(self, name, roles):
        before = checks.settled(self.project)
        if member := self.member(name):
            assert team.set_roles(member, roles) == len(checks.settled(self.project) - before)
            checks.have_their_readings(self.project, checks.settled(self.project) - before)
        elif roles:
            team.enrol(name, self.project, roles)

    @rule(readers=st.integers(1, 3))
    def change_the_number_of_readers(self, readers):
        before = checks.settled(self.project)
        announced = projects.configure(self.project, {"readers_per_report": readers})
        assert announced == len(checks.settled(self.project) - before)

    @rule()
    def ask_for_one_reader_and_go_back(self):
        before, readers = checks.state_of(self.project), self.project.readers_per_report
        projects.configure(self.project, {"readers_per_report": 1})
        projects.configure(self.project, {"readers_per_report": readers})
        assert checks.state_of(self.project) == before

    @rule(random=chance)
    def exclude(self, random):
        with checks.gold_unchanged(self.project):
            exclusions.exclude(self.project, self.some_reports(random, 2), "Wrong study")

    @rule(random=chance)
    def bring_back(self, random):
        exclusions.restore(self.project, self.some_reports(random, 8))

    @rule(random=chance)
    def exclude_and_bring_back(self, random):
        before = checks.state_of(self.project)
        chosen = _sample(
            random, self.project.reports.included().order_by("pk").values_list("pk", flat=True), 6
        )
        exclusions.exclude(self.project, chosen, "Wrong study")
        exclusions.restore(self.project, chosen)
        assert checks.state_of(self.project) == before

    def launch(self, random):
        earlier = _sample(random, self.project.rounds.published(), 1)
        if earlier and random.random() < 0.4:
            return rounds.pin(self.project, earlier[0])
        return rounds.launch(self.project, RoundSettings(size=2))

    @precondition(lambda self: self.project.reports.included().exists())
    @rule(random=chance)
    def run_a_round(self, random):
        with checks.gold_unchanged(self.project):
            if random.random() < 0.5:
                rounds.unpin(self.project)
            self.launch(random)
            before, job = checks.state_of(self.project), self.lab.work()
        # A round may refuse, with its cause. It must not break.
        assert job.state == "done" or (checks.is_refusal(job) and checks.state_of(self.project) == before)
        self.happened[f"a round was {job.state}"] += 1

    @precondition(lambda self: self.project.reports.included().exists())
    @rule(random=chance)
    def launch_and_cancel(self, random):
        before = checks.state_of(self.project)
        jobs.cancel(self.launch(random))
        self.lab.work()
        assert checks.state_of(self.project) == before

    @precondition(lambda self: Study.restores_left and not self.was_restored)
    @rule()
    def back_up_and_restore(self):
        Study.restores_left, self.was_restored = Study.restores_left - 1, True
        before, backup = checks.every_row(), settings.HOME.parent / "backup.zip"
        writing.write(backup)
        call_command("flush", interactive=False)
        shutil.rmtree(settings.HOME / "models", ignore_errors=True)
        restoring.restore(backup)
        assert checks.every_row() == before
        assert all(it.model_folder.is_dir() for it in self.project.rounds.published())
        self.happened["a backup was restored"] += 1

    @rule(page=st.sampled_from(PAGES))
    def look_at_the_pages(self, page):
        client = self.lab.client(self.lab.ada)
        assert client.get(self.lab.url(page), follow=True).status_code == 200
        checks.counts_are_those_of_the_exports(self.project, client.get(self.lab.url()))

    @invariant()
    def nothing_is_lost_or_made_up(self):
        self.happened["steps"] += 1
        assert set(Reading.objects.values_list("pk", flat=True)) == self.saved
        checks.gold_is_what_people_said(self.project, self.said)
        checks.the_queue_can_be_finished(self.project)


def _sample(random, rows, count):
    return random.sample(list(rows), min(count, len(rows)))


def _some_labels(random, labels):
    chosen = _sample(random, labels, random.randint(1, 3))
    return {label.key: random.choice(label.states or ["55", "7.5"]) for label in chosen}


def _some_findings(random, scheme, labels):
    return [
        Finding(key, labels[key], details=_some_details(random, scheme, label))
        for key, label in scheme.detailed.items()
        if labels.get(key) in label.assertions
        for _ in range(random.randint(1, 2))
    ]


def _some_details(random, scheme, label):
    chosen = (scheme.detail_types[key] for key in _sample(random, label.details, 2))
    return {detail.key: random.choice([*detail.options][:2] or [4, 6.5]) for detail in chosen}


def _some_spans(random, scheme, text):
    places = _sample(random, [(0, 4), (5, 9), (0, 9)], random.randint(0, 2))
    return tuple(sorted({Span((place,), random.choice(scheme.spans).key) for place in places}))


def _some_edit(random, project):
    scheme = project.scheme
    parents = [None, *(label.key for label in scheme.labels if label.HAS_PRESENCE)]
    links = {
        "parent": random.choice(parents),
        "propagate": random.choice([["up", "down"]] * 4 + [["up"], ["down"], []]),
    }
    key, kind = random.choice(
        [("nodule", "finding"), ("lung", "finding"), ("device", "flag"), ("grade", "choice")]
    )
    new = {"key": key, "kind": kind, "options": ["low", "high"] if kind == "choice" else {}}
    edits = [partial(scheme_edits.with_label, label=new | links)] * 2
    for label in _sample(random, scheme.labels, 1):
        moved = label.model_dump(mode="json", by_alias=True) | links
        edits += [partial(scheme_edits.with_label, label=moved)] * 3
        if scheme.detailed and label.HAS_PRESENCE:
            details = _sample(random, ["side", "size", "degree"], random.randint(0, 2))
            edited = label.model_dump(mode="json", by_alias=True) | {"details": details}
            edits += [partial(scheme_edits.with_label, label=edited)] * 4
        edits += [partial(scheme_edits.without_label, key=label.key)]
    edits += [partial(scheme_edits.with_span_type, kind={"key": "device"})]
    edits += [partial(scheme_edits.without_span_type, key=it.key) for it in _sample(random, scheme.spans, 1)]
    return random.choice(edits)
