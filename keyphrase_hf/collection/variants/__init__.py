"""The forms of a phrase, such as its plural and its acronym, as one entry."""
