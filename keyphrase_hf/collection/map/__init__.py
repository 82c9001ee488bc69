"""The map of a collection: its phrases, their links, their themes and their trends."""
