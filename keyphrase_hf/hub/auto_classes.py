"""Registers the models with transformers once that is imported, whether before or after us."""

import pkgutil
import sys
from importlib.util import find_spec
from types import ModuleType

from keyphrase_hf import models

from .import_hooks import after_import


def register_with_transformers() -> None:
    # If one of our own modules imports transformers, registering must wait until it is whole.
    ours = {module.name for module in pkgutil.walk_packages(models.__path__, f"{models.__name__}.")}
    whole: set[str] = set()

    def imported(module: ModuleType) -> None:
        whole.add(module.__name__)
        if "transformers" in whole and ours & sys.modules.keys() <= whole and find_spec("torch"):
            from . import registration  # noqa: F401

    for name in (*ours, "transformers"):
        after_import(name, imported)
