"""Optional dependencies."""

import importlib
from types import ModuleType


def require(module: str, extra: str) -> ModuleType:
    """Import `module`, or say which extra installs it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise ImportError(
            f"This needs {module}, from the '{extra}' extra: "
            f'run pip install ".[{extra}]" in your clone of keyphrase_hf.'
        ) from error
