"""Keyphrase generation for Hugging Face transformers."""

import lazy_loader

from .api.files import lend_file_readers
from .extras import naming_extras
from .hub.auto_classes import register_with_transformers

__version__ = "0.3.0"

# __init__.pyi lists the public names. Each is imported on first use: torch takes many seconds.
_public, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
__getattr__ = naming_extras()(_public)

lend_file_readers()
register_with_transformers()
