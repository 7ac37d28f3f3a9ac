"""The speed benchmark: time, memory and disk, as ratios from one run."""
