"""Runs code after a module's import. wrapt does this too, but takes a tenth of a second to load."""

import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

_Hook = Callable[[ModuleType], object]
_waiting: dict[str, list[_Hook]] = {}


def after_import(name: str, hook: _Hook) -> None:
    """At once, if it is imported already."""
    if module := sys.modules.get(name):
        hook(module)
    else:
        _waiting.setdefault(name, []).append(hook)


class _Watcher:
    """Finds what the other finders would, with a loader that calls the hooks."""

    def find_spec(self, name: str, *arguments: Any) -> ModuleSpec | None:
        if name not in _waiting:
            return None
        others = (finder for finder in sys.meta_path if finder is not self)
        specs = (finder.find_spec(name, *arguments) for finder in others)
        if spec := next(filter(None, specs), None):
            spec.loader = _Loader(spec.loader)  # type: ignore[assignment]
        return spec


class _Loader:
    def __init__(self, loader: Any) -> None:
        self.loader = loader

    def __getattr__(self, name: str) -> object:
        return getattr(self.loader, name)

    def exec_module(self, module: Any) -> None:
        module.__loader__ = module.__spec__.loader = self.loader
        self.loader.exec_module(module)
        for hook in _waiting.pop(module.__name__, ()):
            hook(module)


sys.meta_path.insert(0, _Watcher())
