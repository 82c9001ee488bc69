"""Parses the command line and runs a command. Imports wait for `main`, which catches Ctrl-C."""

import atexit
import gc
import os
import sys
from collections.abc import Callable, Sequence

from keyphrase_hf import __version__

COMMANDS = {
    "generate": "find keyphrases for documents",
    "map": "map the themes of a collection",
    "serve": "start the page for reviewers, and the service for programs",
    "train": "train or fine-tune a model",
    "evaluate": "score keyphrases against gold ones",
    "convert": "rewrite exported files, with or without their duplicates",
    "related": "list a phrase's neighbours in a model's semantic web",
}


def main(argv: Sequence[str] | None = None) -> int:
    if argv is None:  # the process is ours, and its imports and its model make no garbage
        gc.set_threshold(200_000)
        atexit.register(gc.freeze)  # freeing them at exit would take a tenth of a short run
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # more would only spin, waiting for work
    try:
        _run(sys.argv[1:] if argv is None else list(argv))
    except (Exception, KeyboardInterrupt) as error:
        from .failures import report

        return report(error)
    return 0


def _run(argv: list[str]) -> None:
    import argparse
    import io
    import logging

    from keyphrase_hf.extras import naming_extras
    from keyphrase_hf.hub.import_hooks import after_import

    from .failures import PrintableFormatter, printable

    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    handler = logging.StreamHandler()
    handler.setFormatter(PrintableFormatter())
    logging.basicConfig(handlers=[handler])
    logging.getLogger("keyphrase_hf").setLevel(logging.INFO)

    parser = argparse.ArgumentParser(prog="keyphrase-hf", description="Keyphrase generation.")
    parser.add_argument("--version", action="version", version=__version__)
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        subparser = subparsers.add_parser(
            name, help=summary, description=f"{summary.capitalize()}.", allow_abbrev=False
        )
        if argv[:1] == [name]:
            configure, run = _command(name)
            configure(subparser)
    args, unknown = parser.parse_known_args(argv)
    if unknown and "passed_on" not in args:  # `train` hands them to transformers
        parser.error(printable(f"unrecognized arguments: {' '.join(unknown)}"))
    args.passed_on = unknown
    # The bars are for loading and saving weights, which takes no time here.
    after_import("transformers.utils.logging", lambda module: module.disable_progress_bar())
    with naming_extras():
        run(args)


def _command(name: str) -> tuple[Callable[..., None], Callable[..., None]]:
    """Only the one that is called is imported."""
    match name:
        case "generate":
            from .generate import configure, run
        case "map":
            from .map import configure, run
        case "serve":
            from .serve import configure, run
        case "train":
            from .train import configure, run
        case "evaluate":
            from .evaluate import configure, run
        case "convert":
            from .convert import configure, run
        case "related":
            from .related import configure, run
    return configure, run
