"""Whether the intervals of prevalence hold, how narrow they are, and how fast its pages answer."""
