"""The page: collections, their duplicates, and the review of their phrases."""
