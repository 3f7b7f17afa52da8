"""Compare a batch of decisions with a baseline, and say what changed and why."""
