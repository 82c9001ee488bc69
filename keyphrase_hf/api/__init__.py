"""`find_keyphrases` and `map_keyphrases`."""
