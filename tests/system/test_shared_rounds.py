"""A round that is split over real workers."""

import psutil

from annotator.services.background.shards import REPORTS_PER_SHARD
from tests.support.site import eventually, freeze_when, job_process, on_redis

# Three shards, less the sample, which a round scores itself.
REPORTS = 5 * REPORTS_PER_SHARD // 2
RESULTS = [
    "SELECT report_id, states, rule_states, probabilities, automatic FROM annotator_prediction ORDER BY 1",
    "SELECT report_id, reason, priority, blind FROM annotator_queueitem ORDER BY 1",
]


@on_redis
def test_two_workers_give_what_one_gives_even_if_the_second_is_killed_in_a_shard(site):
    site.add_chest_project(REPORTS)
    site.run("import_reports", "chest", "reports.jsonl")
    site.import_gold(100)
    site.run("backup", "before.zip")
    first = site.start("worker")
    site.run("run_round", "chest", "--wait")
    alone = [site.sql(query) for query in RESULTS]
    site.run("restore", "before.zip")

    second = site.start("worker")
    eventually(lambda: site.count("worker") == 2)
    site.run("run_round", "chest")
    eventually(lambda: psutil.Process(first.pid).children() or psutil.Process(second.pid).children())
    if psutil.Process(second.pid).children():
        first, second = second, first
    owner = freeze_when(job_process(first), lambda: site.count("shard WHERE claimed"))
    # The helper has stored one shard and is in the middle of its next.
    freeze_when(job_process(second), lambda: site.count("shard WHERE claimed") == 3)
    assert site.count("shard WHERE done") == 1
    site.kill(second)
    owner.resume()

    assert site.outcome().message.startswith(f"Round 1 labelled {REPORTS:,} reports")
    assert [site.sql(query) for query in RESULTS] == alone
