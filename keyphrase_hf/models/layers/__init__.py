"""The torch modules of both architectures."""
