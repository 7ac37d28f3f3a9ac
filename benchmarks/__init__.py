"""Benchmarks of Sagwan."""
