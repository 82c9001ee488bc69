"""Trains the bundled model: the `compact` preset, with each file's labeller, in a loop made for a
long run on a CPU. Then it fits the tables that go with the network. Run it again to resume.

python examples/compact/reproduce.py DATA
"""

import argparse
import logging
from pathlib import Path
from typing import Any

import loky
import torch
from batches import Batches
from concept_fit import fit_concepts
from data_mix import FILES, Row, everyday_documents, read_mix
from form_edits import fit_forms
from ranker_fit import fit_in_stages
from remembering import remember
from shared_training import train
from slim import save_slim
from treebanks import function_words

from keyphrase_hf.hub.checkpoint import Checkpoint
from keyphrase_hf.hub.loading import load_checkpoint
from keyphrase_hf.hub.numpy_loading import open_search
from keyphrase_hf.training.pieces.first_weights import first_weights
from keyphrase_hf.training.pieces.growing import tokenizer_of
from keyphrase_hf.training.presets import PRESETS

STEPS = 27_000
PRESET = PRESETS["compact"]


def untrained(documents: list[Row], treebanks: Path) -> tuple[Any, Any]:
    torch.manual_seed(0)
    model, reader = first_weights(documents, PRESET.config, function_words(treebanks))
    vars(model.generation_config).update(PRESET.generation)
    return model, tokenizer_of(reader, **PRESET.tokenizer)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter, allow_abbrev=False
    )
    parser.add_argument("data", type=Path, help=f"the folder of {min(FILES)}.jsonl.gz and the rest")
    parser.add_argument("--output-dir", type=Path, default=Path("runs/compact"))
    parser.add_argument("--steps", type=int, default=STEPS, help="of 32 documents")
    parser.add_argument("--jobs", type=int, default=min(loky.cpu_count(), 4), help="processes")
    args = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    torch.set_num_threads(1)

    work, documents = args.output_dir / "_training", read_mix(args.data)
    seen = [document for document in documents if document["copies"]]
    treebanks = args.data / "treebanks"
    if not (work / "start" / "tokenizer.json").exists():
        for part in untrained(seen, treebanks):
            part.save_pretrained(work / "start")
    model, tokenizer = load_checkpoint(work / "start")
    reader: Any = tokenizer.reader
    batches = Batches(seen, reader, work / "rows.pickle", args.jobs)
    train(model, batches, args.steps, args.jobs, work)

    def save(**tables: Any) -> Any:
        reader.tables = reader.tables | tables
        save_slim(model, tokenizer_of(reader, **PRESET.tokenizer), args.output_dir)
        return open_search(Checkpoint(args.output_dir))

    foreign = [d for d in seen if d["style"] and d["language"] != "en"]
    save(memory=remember(seen, reader, model.config.num_generated, args.jobs))
    save(forms=fit_forms(everyday_documents(args.data), foreign, treebanks, reader))
    fit_in_stages(save, args.data, documents, args.jobs)
    fit_concepts(save, args.data)


if __name__ == "__main__":
    main()
