"""`keyphrase-hf train`."""

import argparse
import dataclasses
import json
from itertools import islice
from pathlib import Path
from typing import Any

from keyphrase_hf.training.corpus import Corpus
from keyphrase_hf.training.plan import RECIPES, WEB_LOOKUPS, WEB_METHODS, Plan
from keyphrase_hf.training.presets import PRESETS

from .inputs import add_input_options, documents_from


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "Any Seq2SeqTrainingArguments flag works too, such as --max-steps, --learning-rate or "
        "--push-to-hub. Repeat a command to resume it."
    )
    parser.set_defaults(passed_on=[])
    add = parser.add_argument
    add("--train", nargs="+", required=True, metavar="FILE", help="labelled documents")
    add("--validation", nargs="+", metavar="FILE", help="default: a seeded part of --train")
    add("--output-dir", type=Path, required=True, metavar="DIR")
    add(
        "--patience",
        type=int,
        metavar="N",
        help="stop after N validations with no gain (3; 0: never)",
    )

    add = parser.add_argument_group("the model").add_argument
    add("--preset", choices=PRESETS, help="train a new model with these settings")
    add(
        "--model",
        metavar="M",
        help="fine-tune a folder or a Hub name (default: compact, the bundled model)",
    )
    add(
        "--new-words",
        type=int,
        metavar="N",
        help="in fine-tuning, add up to N words of the new data",
    )
    add("--architecture", choices=("pointer-generator", "copynet"), help="of a paper's new model")
    add("--target", choices=("sequence", "phrase"))
    add("--copy-mode", choices=("generate", "copy", "mixture"), help="of CopyNet")
    add("--generation-weight", type=float, metavar="λ", help="of CopyNet's mixture (0.7)")
    add("--word-vectors", metavar="FILE", help="start the embeddings from GloVe or word2vec text")
    add(
        "--word2vec-epochs",
        type=int,
        metavar="N",
        help="or from word2vec, trained on the text of --train and --unlabelled",
    )
    add(
        "--set",
        type=_setting,
        nargs="+",
        action="extend",
        default=[],
        metavar="NAME=VALUE",
        help="other settings, such as hidden_size=128 or between_words=true",
    )

    add = parser.add_argument_group("unlabelled documents").add_argument
    add("--unlabelled", nargs="+", metavar="FILE")
    add("--max-unlabelled", type=int, metavar="N", help="use only the first N")
    add("--recipe", choices=RECIPES, help="default: supervised")
    add("--pre-training-epochs", type=int, metavar="N", help="on the mix with synthetic labels")
    add("--synthetic-top-k", type=int, metavar="K", help="phrases from each labeller (5)")
    add("--self-learning-beams", type=int, metavar="N", help="the labelling beam's width (10)")
    add("--rounds", type=int, metavar="N", help="of self-learning (1)")
    add(
        "--teacher", metavar="DIR", help="label the first round with this model, not a new baseline"
    )
    add("--keyphrase-epochs", type=int, metavar="T", help="after each title epoch (3)")

    add = parser.add_argument_group("the semantic web").add_argument
    add("--semantic-web", choices=WEB_METHODS)
    add("--web-topic", metavar="TOPIC", help="build it from this topic's documents, such as cancer")
    add("--web-neighbours", type=int, metavar="N", help="for each phrase (5)")
    add(
        "--web-lookup",
        choices=WEB_LOOKUPS,
        help="train on neighbours of the phrases in the text (default), or of the gold ones",
    )
    add_input_options(parser)


def run(args: argparse.Namespace) -> None:
    if args.max_unlabelled is not None and (not args.unlabelled or args.max_unlabelled < 1):
        raise ValueError("--max-unlabelled needs --unlabelled, and a number from 1 up.")
    # A missing file is reported before the slow imports.
    labelled = documents_from(args.train, args, labelled=True)
    validation = documents_from(args.validation, args, labelled=True) if args.validation else None
    unlabelled = documents_from(args.unlabelled, args) if args.unlabelled else ()

    from accelerate import PartialState

    from keyphrase_hf.hub.publishing import push_checkpoint
    from keyphrase_hf.training.recipes import train

    plan = _plan(args)
    corpus = Corpus.gather(
        labelled,
        validation,
        islice(unlabelled, args.max_unlabelled),
        plan.seed,
        at_least=100 if plan.model else 1,  # enough to tell whether fine-tuning helped
    )
    for part in ("train", "validation", "unlabelled"):
        if files := getattr(args, part):
            corpus.origins[part] = ", ".join(Path(file).name for file in files)
    scores = train(plan, corpus)
    if scores and PartialState().is_main_process:
        _print_scores(len(corpus.validation), **scores)

    hub = plan.training
    if hub.get("push_to_hub") and PartialState().is_main_process:
        push_checkpoint(
            plan.output_dir,
            hub.get("hub_model_id"),
            private=hub.get("hub_private_repo") is not False,
            token=hub.get("hub_token"),
            revision=hub.get("hub_revision"),
        )


def _print_scores(
    documents: int, before: dict[str, float], after: dict[str, float], kept_start: bool
) -> None:
    print(f"{f'On {documents:,} validation documents':32}{'before':>8}{'after':>8}")
    for name in before:
        if not name.endswith("loss"):
            print(f"{name:32}{before[name]:8.4f}{after[name]:8.4f}")
    if kept_start:
        print("Nothing beat the starting weights, so they are kept.")


def _plan(args: argparse.Namespace) -> Plan:
    given = {name: value for name, value in vars(args).items() if value is not None}
    named = {k: given[k] for k in ("target", "copy_mode", "generation_weight") if k in given}
    return Plan(
        **{f.name: given[f.name] for f in dataclasses.fields(Plan) if f.name in given},
        settings=dict(args.set) | named,
        training=_training_flags(args.passed_on),
    )


def _training_flags(flags: list[str]) -> dict[str, Any]:
    """Only those that were given, so that the preset decides the others."""
    from transformers import HfArgumentParser, Seq2SeqTrainingArguments

    parser = HfArgumentParser(
        Seq2SeqTrainingArguments,
        prog="keyphrase-hf train",
        usage="%(prog)s --help",
        allow_abbrev=False,
    )
    unset = dict.fromkeys(vars(parser.parse_args([])), ...)
    parsed = parser.parse_args(flags, argparse.Namespace(**unset))
    return {name: value for name, value in vars(parsed).items() if value is not ...}


def _setting(text: str) -> tuple[str, Any]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"{text!r} is not NAME=VALUE")
    try:
        return name, json.loads(value.lower())
    except ValueError:
        return name, value
