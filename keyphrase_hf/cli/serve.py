"""`keyphrase-hf serve`."""

import argparse
import os
from pathlib import Path

from keyphrase_hf.server.settings import TOKEN_VARIABLE, Settings

PORT = 8000


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--port", type=int, default=PORT, metavar="N", help=f"0 is any (default: {PORT})")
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
        ("--train", "documents that are indexed with those thesauri"),
    ):
        add(flag, nargs="+", action="extend", type=Path, default=[], metavar="FILE", help=meaning)


def run(args: argparse.Namespace) -> None:
    import platformdirs
    import uvicorn

    from keyphrase_hf.server.app import create_app

    settings = Settings(
        workspace=args.workspace or platformdirs.user_data_path("keyphrase-hf", appauthor=False),
        model=args.model,
        vocabularies=tuple(args.vocabulary),
        train=tuple(args.train),
        token=os.environ.get(TOKEN_VARIABLE) or None,
        host=args.host,
    )
    uvicorn.run(create_app(settings), host=args.host, port=args.port, log_level="warning")
