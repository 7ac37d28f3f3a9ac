"""Trains the small models that recall ships with. docs/training.md says how to run each."""
