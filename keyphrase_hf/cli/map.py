"""`keyphrase-hf map`: the themes of a collection."""

import argparse
import logging

from keyphrase_hf.collection import PHRASES
from keyphrase_hf.reports.destination import Destination

from .inputs import add_input_options, records_from
from .predicting import PREDICTION_OPTIONS, add_prediction_options, positive, predict, refuse
from .unique import add_unique_options, listing_merges

logger = logging.getLogger(__name__)


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", metavar="FILE", help="a file, folder or wildcard; - is standard input")
    add(
        "-o",
        "--output",
        required=True,
        metavar="OUT",
        help=".html for a page, .xlsx or .csv for tables, .json for VOSviewer",
    )
    add(
        "--phrases",
        choices=PHRASES,
        default=PHRASES[0],
        help="a model's phrases, the documents' own keywords, or both (default: %(default)s)",
    )
    add(
        "--min-documents",
        type=positive,
        metavar="N",
        help="leave out phrases in fewer documents (default: what leaves about 200 phrases)",
    )
    add("--thesaurus", metavar="FILE", help="VOSviewer's file of replacements and removals")
    add_prediction_options(parser)
    add_unique_options(parser, optional=False)
    add_input_options(parser)


def run(args: argparse.Namespace) -> None:
    from keyphrase_hf.collection.map.mapping import map_records  # --help should not wait for SciPy
    from keyphrase_hf.collection.map.notes import map_notes
    from keyphrase_hf.reports.map.output import open_map_output

    if args.phrases == "own":
        refuse(args, PREDICTION_OPTIONS, "--phrases own")
    elif args.phrases == "generated":
        refuse(args, ["keyphrases_column"], "generated phrases; add --phrases own or both")
    with (
        listing_merges(args) as merges,
        open_map_output(Destination(vars(args))) as write,
    ):
        found = map_records(
            records_from(args.files, args),
            lambda sources: predict(args, sources),
            phrases=args.phrases,
            min_documents=args.min_documents,
            thesaurus=args.thesaurus,
        )
        write(found)
        merges += found.merges
    for note in map_notes(found):
        logger.info("%s", note)
    logger.info(
        "Wrote %s: %d phrase(s) in %d or more documents, %d theme(s).",
        *(args.output, len(found.phrases), found.min_documents, len(found.themes)),
    )
