"""What a run keeps in its output folder, so that the same command resumes it after a kill."""

import dataclasses
import hashlib
import json
import logging
import shutil
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import Any

from keyphrase_hf.replacing import replacing
from keyphrase_hf.schema.document import Document
from keyphrase_hf.training.corpus import Corpus
from keyphrase_hf.training.plan import Plan

from .folder import refuse_taken_folder

LENGTH_SETTINGS = ("max_steps", "num_train_epochs")
_MAY_CHANGE = (
    *LENGTH_SETTINGS,
    "hub_",
    "push_",
    "logging_",
    "log_",
    "report_",
    "disable_tqdm",
    "resume_",
    "dataloader_",
)

logger = logging.getLogger(__name__)


class RunState:
    """`_training` in the output folder. The Trainer pushes nothing whose name starts with `_`."""

    def __init__(self, output_dir: Path) -> None:
        self.output_dir, self.folder = output_dir, output_dir / "_training"

    def claim(self, plan: Plan, corpus: Corpus) -> None:
        """Refuse a folder that holds another run, or files that this one would replace."""
        run, earlier = _identity(plan, corpus), self.read("run")
        if earlier is None:
            refuse_taken_folder(self.output_dir)
        started = earlier if earlier is not None and self.read("start") is not None else run
        if changed := sorted(key for key in run | started if run.get(key) != started.get(key)):
            raise FileExistsError(
                f"{self.output_dir} holds a run that differs in {', '.join(changed)}. "
                "Repeat its command to resume it, or choose another --output-dir."
            )
        self.write("run", run)

    def note_card(self) -> None:
        shutil.copyfile(self.output_dir / "README.md", self.folder / "card.md")

    def set_card_aside(self) -> None:
        """A longer run writes a new card, and the user may have edited the last."""
        card, ours = self.output_dir / "README.md", self.folder / "card.md"
        if card.exists() and not (ours.exists() and card.read_bytes() == ours.read_bytes()):
            names = (card.with_name(f"README.earlier-{number}.md") for number in count(1))
            kept = card.rename(next(name for name in names if not name.exists()))
            logger.warning(f"{card} will be written anew. Yours is now {kept.name}.")

    def read(self, name: str) -> Any:
        path = self.folder / f"{name}.json"
        return json.loads(path.read_text(encoding="utf-8")) if path.exists() else None

    def write(self, name: str, record: Any) -> None:
        self._write_whole(self.folder / f"{name}.json", json.dumps(record, indent=1))

    def documents_file(self, name: str, documents: Sequence[Document]) -> Path:
        path = self.folder / f"{name}.jsonl"
        if not path.exists():
            self._write_whole(path, "".join(f"{json.dumps(d)}\n" for d in documents))
        return path

    def _write_whole(self, path: Path, text: str) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        with replacing(path) as file:
            file.write(text.encode())


def _identity(plan: Plan, corpus: Corpus) -> dict[str, Any]:
    run = dataclasses.asdict(plan)
    del run["output_dir"]
    run |= run.pop("settings")
    run |= {k: v for k, v in run.pop("training").items() if not k.startswith(_MAY_CHANGE)}
    for part in ("train", "validation", "unlabelled"):
        digest = hashlib.sha256()
        for document in getattr(corpus, part):
            digest.update(json.dumps(document).encode())
        run[f"{part} documents"] = digest.hexdigest()
    return json.loads(json.dumps(run, default=str))
