"""Labelled documents that vote for their labels: a checkpoint's, and the user's own."""
