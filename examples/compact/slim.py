"""Saves the trained model as it is bundled: in half precision, and without code."""

import json
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any


def save_slim(model: Any, tokenizer: Any, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as whole:
        model.half().save_pretrained(whole)
        tokenizer.save_pretrained(whole)
        for file in Path(whole).glob("*.json"):
            stored = json.loads(file.read_text(encoding="utf-8"))
            stored.pop("auto_map", None)
            stored.pop("custom_pipelines", None)
            if "dtype" in stored:
                stored["dtype"] = "float32"  # as it is loaded
            form = {"indent": 2} if "config" in file.name else {"separators": (",", ":")}
            text = json.dumps(stored, ensure_ascii=False, **form)
            (folder / file.name).write_text(f"{text}\n", encoding="utf-8")
        for file in Path(whole).glob("*.safetensors"):
            shutil.copyfile(file, folder / file.name)
