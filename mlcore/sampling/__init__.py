"""Which reports a radiologist should read next, and which need no reading."""
