"""transformers' classes. A saved checkpoint carries them as remote code."""
