"""What a worker does for each kind of job. Only these modules may load a learner."""
