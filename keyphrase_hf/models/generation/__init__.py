"""Searches that run in torch, inside `generate()` or beside it."""
