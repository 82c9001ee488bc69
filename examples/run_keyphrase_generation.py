"""Fine-tune a keyphrase model, in the manner of transformers' own example scripts.

    python examples/run_keyphrase_generation.py --train_file train.csv --validation_file dev.csv \\
        --test_file test.csv --do_train --do_eval --do_predict --output_dir tuned
    python examples/run_keyphrase_generation.py settings.json
"""

import json
import logging
import sys
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import datasets
from transformers import HfArgumentParser, Seq2SeqTrainingArguments

from keyphrase_hf import DEFAULT_MODEL, KeyphrasePipeline, KeyphraseTrainer, read_documents
from keyphrase_hf.reports.destination import Destination
from keyphrase_hf.training.corpus import Corpus
from keyphrase_hf.training.output.folder import refuse_taken_folder
from keyphrase_hf.training.plan import Plan
from keyphrase_hf.training.starting_model import starting_model


def option(default: Any, help: str) -> Any:
    return field(default=default, metadata={"help": help})


@dataclass
class ModelArguments:
    model_name_or_path: str = option(DEFAULT_MODEL, "A folder or Hub name; the bundled model.")
    new_words: int = option(0, "Add up to so many words of the training data to the vocabulary.")


@dataclass
class DataArguments:
    dataset_name: str | None = option(None, "A data set, for `datasets.load_dataset`.")
    dataset_config_name: str | None = option(None, "Its configuration.")
    train_file: str | None = option(None, "In any format that `read_documents` knows.")
    validation_file: str | None = option(None, "Likewise.")
    test_file: str | None = option(None, "Likewise. It is scored if it has keyphrases.")
    title_column: str | None = option(None, "If it has none of the usual names.")
    abstract_column: str | None = option(None, "Likewise.")
    keyphrases_column: str | None = option(None, "Likewise.")
    max_train_samples: int | None = option(None, "Train on only the first so many.")
    top_k: int = option(10, "Phrases a document, in predictions.jsonl.")

    def documents(self, split: str) -> list[Any]:
        """From the split's file, or else from the data set."""
        columns = {name: value for name, value in vars(self).items() if name.endswith("_column")}
        limit = self.max_train_samples if split == "train" else None
        if file := getattr(self, f"{split}_file"):
            return list(islice(read_documents(file, **columns), limit))
        if not self.dataset_name:
            raise SystemExit(f"There is no {split} data: pass --{split}_file or --dataset_name.")
        rows = datasets.load_dataset(self.dataset_name, self.dataset_config_name, split=split)
        with TemporaryDirectory() as folder:  # the reader finds the columns and cleans the text
            rows.to_parquet(file := Path(folder, f"{split}.parquet"))
            return list(islice(read_documents(file, **columns), limit))


def main(argv: list[str]) -> None:
    parser = HfArgumentParser((ModelArguments, DataArguments, Seq2SeqTrainingArguments))
    if len(argv) == 1 and argv[0].endswith(".json"):
        model_args, data, args = parser.parse_json_file(argv[0])
    else:
        model_args, data, args = parser.parse_args_into_dataclasses(argv)
    if not (args.do_train or args.do_eval or args.do_predict):
        parser.error("pass --do_train, --do_eval or --do_predict")
    if not args.do_train and (model_args.new_words or args.push_to_hub):
        parser.error("--new_words and --push_to_hub need --do_train")
    folder = Path(args.output_dir)
    if args.do_train and folder.resolve() == Path(model_args.model_name_or_path).resolve():
        parser.error("--output_dir would replace the model that training starts from")
    predictions = Destination(vars(data) | {"output": folder / "predictions.jsonl"})
    predictions.check()
    if args.do_train and not (
        args.resume_from_checkpoint or (folder / "train_results.json").exists()
    ):
        refuse_taken_folder(folder)  # unless this script wrote it
    train, validation, test = (
        data.documents(split) if wanted else []
        for split, wanted in (
            ("train", args.do_train),
            ("validation", args.do_eval),
            ("test", args.do_predict),
        )
    )
    if args.do_train and not any(document["keyphrases"] for document in train):
        parser.error("the training data has no keyphrases: pass --keyphrases_column")

    plan = Plan(
        folder,
        model=model_args.model_name_or_path,
        new_words=model_args.new_words,
        training={"seed": args.seed},
    )
    model, tokenizer = starting_model(plan, Corpus(train, validation))
    trainer = KeyphraseTrainer(
        model,
        args,
        processing_class=tokenizer,
        train_dataset=train or None,
        eval_dataset=validation or None,
    )

    def report(split: str, metrics: dict[str, float]) -> None:
        trainer.log_metrics(split, metrics)
        trainer.save_metrics(split, metrics)

    if args.do_train:
        report("train", trainer.train(args.resume_from_checkpoint).metrics)
    if args.do_eval:
        report("eval", trainer.evaluate())
    if args.do_train:
        trainer.save_model()  # which also pushes, with --push_to_hub
        trainer.create_model_card(dataset=data.dataset_name, finetuned_from=plan.model)
    if any(document["keyphrases"] for document in test):
        report("predict", trainer.evaluate(test, metric_key_prefix="predict"))
    if args.do_predict and trainer.is_world_process_zero():
        pipe = KeyphrasePipeline(model, tokenizer, device=model.device)
        found = pipe(test, top_k=data.top_k, num_beams=args.generation_num_beams)
        with predictions.open() as lines:
            for document, keyphrases in zip(test, found, strict=True):
                row = {"id": document["id"], "keyphrases": keyphrases}
                lines.write(f"{json.dumps(row)}\n".encode())


if __name__ == "__main__":
    logging.basicConfig(format="%(message)s")
    logging.getLogger("keyphrase_hf").setLevel(logging.INFO)
    main(sys.argv[1:])
