"""More processes on this machine for a job's shards, while it has cores for them and the job has work."""

import os
from contextlib import ExitStack

from django.conf import settings

from annotator.models import Job
from annotator.runtime.processes import child
from annotator.services.background import shards
from annotator.services.learning import rounds

_BYTES_PER_PROCESS = 2**30


class SpareCores(ExitStack):
    """Its processes end when no shard is left, and at the latest when it is closed."""

    def __init__(self, job: Job) -> None:
        super().__init__()
        self._job, self._processes = job, 1

    def use(self) -> None:
        """Call this now and then, beside one process that works on the job. None is started again."""
        wanted = shards.processes_wanted(self._job)
        if wanted > self._processes and rounds.scores_on_one_core(self._job):
            for _ in range(self._processes, min(wanted, _most_processes())):
                self.enter_context(child("perform_job", str(self._job.pk), "--shards"))
                self._processes += 1


def _most_processes() -> int:
    if settings.CORES:
        return int(settings.CORES)
    # It knows a container's share of the cores, and takes a moment to load.
    from joblib import cpu_count

    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    return int(min(cpu_count(), memory // _BYTES_PER_PROCESS))
