"""`keyphrase-hf serve`."""

import argparse
import os
from pathlib import Path

from keyphrase_hf.server.settings import TOKEN_VARIABLE, Settings

PORT = 8000
MAX_PROCESSES = 8  # about as many as one event loop can feed


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--port", type=_port, default=PORT, metavar="N", help=f"0 is any (default: {PORT})")
    add(
        "--host",
        default=Settings.host,
        metavar="H",
        help=f"any but loopback needs a token in {TOKEN_VARIABLE} (default: {Settings.host})",
    )
    add("--no-browser", action="store_true", help="do not open the page")
    add(
        "--workspace",
        type=Path,
        metavar="FOLDER",
        help="where collections and decisions are kept (default: your data folder)",
    )
    add("--model", metavar="M", help="a checkpoint folder or a Hub name")
    for flag, meaning in (
        ("--vocabulary", "thesauri; each is a project in Annif's protocol"),
        ("--train", "documents to learn from; with thesauri, indexed with them"),
    ):
        add(flag, nargs="+", action="extend", type=Path, default=[], metavar="FILE", help=meaning)


def run(args: argparse.Namespace) -> None:
    import loky
    import platformdirs

    from keyphrase_hf.server.running import serve

    settings = Settings(
        workspace=args.workspace or platformdirs.user_data_path("keyphrase-hf", appauthor=False),
        model=args.model,
        vocabularies=tuple(args.vocabulary),
        train=tuple(args.train),
        token=os.environ.get(TOKEN_VARIABLE) or None,
        host=args.host,
        processes=min(loky.cpu_count(), MAX_PROCESSES),
    )
    serve(settings, args.port, open_browser=not args.no_browser)


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError(f"must be a whole number up to 65535, not {text!r}")
    return int(text)
