"""The flags that choose a model or an extractor, shared by `generate` and `evaluate`."""

import argparse
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain
from typing import Any

from keyphrase_hf.extractors import METHODS, build_extractor, extractor_class
from keyphrase_hf.schema.document import Keyphrase, Source
from keyphrase_hf.schema.options import STYLES, Options

from .bursts import bursts
from .inputs import documents_from, records_from

TOP_K = 10
LIMITS = ("top_k", "min_score", "max_words", "banned", "present_only", "diversity")
MODEL_OPTIONS = ("style", "language", "num_beams", "batch_size", "vocabulary", "encoder")
MODEL_ONLY = (*MODEL_OPTIONS, "device", "jobs")
METHOD_ONLY = ("train", "tagger")
PREDICTION_OPTIONS = ("model", "method", *LIMITS, *MODEL_ONLY, *METHOD_ONLY)


def add_prediction_options(
    parser: argparse.ArgumentParser, top_k_default: str = str(TOP_K)
) -> None:
    """Each is None unless given, so that one which does not apply can be refused."""
    add = (
        parser.add_argument_group("what finds the phrases")
        .add_mutually_exclusive_group()
        .add_argument
    )
    add("--model", metavar="M", help="a checkpoint folder or a Hub name")
    add("--method", choices=METHODS, help="an extractor in place of a model")

    add = parser.add_argument_group("which phrases").add_argument
    add(
        "--top-k", type=positive, metavar="K", help=f"phrases a document (default: {top_k_default})"
    )
    add("--min-score", type=float, metavar="S", help="the least score, from 0 to 1")
    add("--max-words", type=positive, metavar="N", help="the most words in a phrase")
    add("--banned", nargs="+", action="extend", metavar="PHRASE", help="phrases never to give")
    add("--present-only", action="store_true", default=None, help="only phrases in the text")
    add(
        "--diversity",
        type=float,
        metavar="D",
        help="from 0, the plain ranking, to 1, no phrase inside another (default: the model's)",
    )

    add = parser.add_argument_group("for a model").add_argument
    add("--style", choices=STYLES, help="whose keyphrases to imitate (default: by the text's kind)")
    add("--language", metavar="L", help="such as es (default: found from each text)")
    add(
        "--vocabulary",
        metavar="FILE",
        help="give only concepts of this thesaurus: SKOS, OWL, MeSH, OBO, a table or a list",
    )
    add("--encoder", metavar="NAME", help="a sentence encoder, to match labels in other languages")
    add("--jobs", type=positive, metavar="N", help="the cores to use (default: all)")
    add("--num-beams", type=positive, metavar="N", help="the beam's width (default: the model's)")
    add("--batch-size", type=positive, metavar="N", help="documents read at a time")
    add("--device", help="such as cpu or cuda:0")

    add = parser.add_argument_group("learning").add_argument
    add(
        "--train",
        nargs="+",
        action="extend",
        metavar="FILE",
        help="documents like the input, with or without keyphrases; kea, maui and --vocabulary "
        "need them, and tfidf and expandrank use the texts in place of the input's",
    )
    add("--tagger", metavar="NAME", help="a spaCy pipeline, such as en_core_web_sm")


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"must be a whole number of at least 1, not {text!r}")
    return int(text)


def given(args: argparse.Namespace, names: Iterable[str]) -> dict[str, Any]:
    return {name: getattr(args, name) for name in names if getattr(args, name) is not None}


def refuse(args: argparse.Namespace, names: Iterable[str], system: str) -> None:
    if flags := [f"--{name.replace('_', '-')}" for name in given(args, names)]:
        raise ValueError(f"{', '.join(flags)} cannot be used with {system}.")


def predict(
    args: argparse.Namespace, sources: Iterable[Source], top_k: int = TOP_K
) -> Iterator[list[Keyphrase]]:
    """Each source's keyphrases, in order. `top_k` stands in for a missing --top-k.

    The flags are checked at once. Sources are read lazily, unless they are an extractor's corpus.
    """
    options: dict[str, Any] = {"top_k": top_k} | given(args, (*LIMITS, *MODEL_OPTIONS))
    if args.method is None:
        return _run_model(args, iter(sources), options)

    system = f"--method {args.method}"
    needs = extractor_class(args.method).learns_from
    refuse(args, (*MODEL_ONLY, "train") if needs == "nothing" else MODEL_ONLY, system)
    Options.of(**options)
    corpus: Iterable[Source] | None = None
    if args.train:
        corpus = documents_from(args.train, args, labelled=needs == "labels")
    elif needs == "labels":
        raise ValueError(f"{system} learns from labelled documents: give them with --train FILE.")
    elif needs == "text":
        corpus = sources = list(sources)
        if not sources:
            return iter(())
    extractor = build_extractor(args.method, corpus, tagger=args.tagger)
    options.pop("present_only", None)  # it always holds for an extractor
    return extractor(iter(sources), **options)


def load_pipeline(args: argparse.Namespace) -> Any:
    _refuse_method_options(args)
    from keyphrase_hf.hub.loading import load

    return load(args.model, **given(args, ["device"]))


def _refuse_method_options(args: argparse.Namespace) -> None:
    refuse(args, ["tagger"], "a model")
    if args.vocabulary is None:
        refuse(args, ["encoder"], "a model, unless with --vocabulary")


def _run_model(
    args: argparse.Namespace, sources: Iterator[Source], options: dict[str, Any]
) -> Iterator[list[Keyphrase]]:
    from keyphrase_hf.api.finding import find_keyphrases, needs_torch

    _refuse_method_options(args)
    if args.train:
        from keyphrase_hf.documents.vocabularies.corpora import read_indexed

        records = partial(records_from, args=args)
        options["train"] = list(read_indexed(args.train, records, args.encoding))
    checked = Options.of(**options)
    options = {name: getattr(checked, name) for name in options}  # a pipe is read only once
    find: Callable[[Iterator[Source]], Any]
    if args.device is None or (args.device == "cpu" and not needs_torch(args.model)):
        find = partial(find_keyphrases, model=args.model, jobs=args.jobs, **options)
    else:
        refuse(args, ["jobs"], f"--device {args.device} for this model")
        find = partial(load_pipeline(args), **options)
    if "-" in getattr(args, "files", ()):
        return chain.from_iterable(map(find, bursts(sources)))
    return find(sources)
