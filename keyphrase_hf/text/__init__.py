"""A string as words: masking, language, stems, and the keys by which words match."""
