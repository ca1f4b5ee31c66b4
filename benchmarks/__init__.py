"""Everything that is timed or scored. `python -m benchmarks --help` says how to run it."""
