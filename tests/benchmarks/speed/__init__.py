"""Speed beside the peers, as ratios within one run: `python -m tests.benchmarks.speed`."""
