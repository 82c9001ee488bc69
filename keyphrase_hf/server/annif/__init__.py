"""Annif's REST protocol, for the clients that libraries already run."""
