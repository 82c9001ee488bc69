"""From candidates to the concepts of a thesaurus."""
