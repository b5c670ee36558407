"""Does a claimed job. The work that loads a learner is here; any other job's `perform` is in its service."""
