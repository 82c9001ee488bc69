"""What an output folder holds already: files of the user's, and checkpoints to resume from."""

import json
import logging
import zipfile
from pathlib import Path

from safetensors import SafetensorError, safe_open

from keyphrase_hf.hub.checkpoint import FILES
from keyphrase_hf.models.flat_copy import carried_files

_WRITTEN = ("README.md", "training_args.bin", *FILES)

logger = logging.getLogger(__name__)


def refuse_taken_folder(folder: Path) -> None:
    """Training writes a card and the model's code too, and deletes old `checkpoint-*` folders."""
    if (folder / "config.json").exists() and (folder / "model.safetensors").exists():
        raise FileExistsError(f"{folder} already holds a model. Choose another --output-dir.")
    taken = [name for name in (*_WRITTEN, *carried_files()) if (folder / name).exists()]
    if taken := taken + sorted(path.name for path in folder.glob("checkpoint-*")):
        raise FileExistsError(
            f"Training would replace {', '.join(taken)} in {folder}. Choose another --output-dir."
        )


def last_checkpoint(folder: Path) -> str | None:
    """The newest that is whole."""
    steps = (path.name.removeprefix("checkpoint-") for path in folder.glob("checkpoint-*"))
    for step in sorted(filter(str.isdecimal, steps), key=int, reverse=True):
        checkpoint = folder / f"checkpoint-{step}"
        needed = {checkpoint / "trainer_state.json", checkpoint / "model.safetensors"}
        if (checkpoint / "scheduler.pt").exists():  # or else it has only the model, by choice
            needed.add(checkpoint / "optimizer.pt")
        damaged = [file for file in sorted({*needed, *checkpoint.iterdir()}) if not _is_whole(file)]
        if not damaged:
            return str(checkpoint)
        logger.warning(f"{damaged[0]} is missing or cut short, so that checkpoint is passed over.")
    return None


def _is_whole(file: Path) -> bool:
    try:
        if file.suffix == ".json":
            json.loads(file.read_bytes())
        elif file.suffix == ".safetensors":
            safe_open(file, "numpy")  # which checks the file's length
    except (OSError, ValueError, SafetensorError):
        return False
    return file.suffix not in (".pt", ".pth") or zipfile.is_zipfile(file)
