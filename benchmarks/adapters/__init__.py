"""Servers that put other memories behind MemoryArena's three routes, for `sagwan eval`."""
