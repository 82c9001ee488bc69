"""Builds a semantic web from labelled documents."""
