"""`keyphrase-hf related`: one phrase's part of a semantic web."""

import argparse
import difflib
import math
import textwrap

from keyphrase_hf.reports.destination import Destination


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("phrase", metavar="PHRASE")
    parser.add_argument("--model", metavar="M", help="a checkpoint folder or a Hub name")
    parser.add_argument(
        "-o", "--output", metavar="PICTURE", help="also draw them: .png, .svg or .pdf"
    )


def run(args: argparse.Namespace) -> None:
    picture = Destination(vars(args))
    suffix = args.output and picture.suffix((".png", ".svg", ".pdf"))
    from keyphrase_hf.hub.checkpoint import Checkpoint

    checkpoint = Checkpoint(args.model)
    web = checkpoint.semantic_web() or checkpoint.remembered_web()
    if web is None:
        raise ValueError(f"{args.model} has no semantic web. Train a model with --semantic-web.")
    if args.phrase not in web:
        close = difflib.get_close_matches(args.phrase, list(web))
        hint = f" It has {', '.join(map(repr, close))}." if close else ""
        raise ValueError(f"{args.phrase!r} is not among the web's {len(web):,} phrases.{hint}")
    neighbours = web.related(args.phrase)
    if args.output:
        _draw(args.phrase, neighbours, picture, suffix)
    for neighbour in neighbours:
        print(neighbour)


def _draw(phrase: str, neighbours: list[str], picture: Destination, suffix: str) -> None:
    """Zhu et al.'s Fig. 5: the phrase in the middle, and its neighbours clockwise from the top."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 5.5))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(-1.45, 1.45), ylim=(-1.25, 1.25))
    axes.set_axis_off()

    def node(text: str, x: float, y: float, colour: str) -> None:
        box = {"boxstyle": "round,pad=0.6", "facecolor": colour, "edgecolor": "#4a6785"}
        axes.text(
            x, y, textwrap.fill(text, 20), ha="center", va="center", bbox=box, parse_math=False
        )

    for rank, neighbour in enumerate(neighbours):
        angle = 2 * math.pi * rank / len(neighbours)
        axes.plot([0, math.sin(angle)], [0, math.cos(angle)], color="#4a6785")
        node(neighbour, math.sin(angle), math.cos(angle), "#e8f0f8")
    node(phrase, 0, 0, "#ffd98a")
    with picture.open() as stream:
        figure.savefig(stream, format=suffix[1:], dpi=150)
