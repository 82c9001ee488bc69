"""Text exports that put a tag or a label before each field."""
