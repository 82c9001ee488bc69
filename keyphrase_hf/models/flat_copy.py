"""Writes the code that a checkpoint carries. transformers' remote code must be one flat folder.

So `text/words.py` is saved as `text__words.py`, and its imports become relative. The files directly
in `models/` keep their names, which stand in `auto_map`.
"""

import re
from os import PathLike
from pathlib import Path

INSTALLED = __package__ == "keyphrase_hf.models"  # or else this is such a copy
_CARRIED = ("schema", "text", "tokenization", "memory", "search", "indexing", "models")
_IMPORT = re.compile(r"^(\s*from )keyphrase_hf\.([\w.]+)(?= import)", re.MULTILINE)


def carried_files() -> dict[str, Path]:
    """Each source file, by its name in a checkpoint."""
    root = Path(__file__).parents[1]
    files = [file for folder in _CARRIED for file in (root / folder).rglob("[!_]*.py")]
    return {
        f"{_flat('.'.join(file.relative_to(root).with_suffix('').parts))}.py": file
        for file in (*files, root / "finder.py")
    }


def write_flat_copy(folder: str | PathLike[str]) -> None:
    """transformers copies a copy by itself, through its relative imports."""
    for name, file in carried_files().items() if INSTALLED else ():
        code = _IMPORT.sub(lambda line: f"{line[1]}.{_flat(line[2])}", file.read_text("utf-8"))
        Path(folder, name).write_text(code, encoding="utf-8")


def _flat(module: str) -> str:
    return module.removeprefix("models.").replace(".", "__")
