"""`keyphrase-hf evaluate`: scores keyphrases against gold ones, or one system against another."""

import argparse
import json
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from typing import Any

from tqdm import tqdm

from keyphrase_hf.evaluation.metric import Phrases, Statistic, document_statistics
from keyphrase_hf.evaluation.predictions import read_predictions
from keyphrase_hf.evaluation.protocols import PROTOCOLS, get_protocol
from keyphrase_hf.evaluation.significance import TESTS, bootstrap_intervals, compare_systems
from keyphrase_hf.reports.destination import Destination
from keyphrase_hf.schema.document import Document

from . import predicting
from .inputs import add_input_options, documents_from

TOP_K = 50  # the largest cutoff


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("gold", nargs="+", metavar="GOLD", help="documents with their gold keyphrases")
    add("--predictions", metavar="FILE", help="JSON Lines of id and keyphrases, as from generate")
    add("--protocol", choices=PROTOCOLS, default="default", help="the scoring rules")
    add("--stemmed-gold", action="store_true", help="the gold keyphrases are already stemmed")
    add("--intervals", action="store_true", help="give each score a 95%% bootstrap interval")
    add("--baseline", metavar="FILE", help="another system's predictions, to compare with")
    add("--test", choices=TESTS, help="how to compare with --baseline (default: bootstrap)")
    add("--json", action="store_true", help="print one JSON object")
    predicting.add_prediction_options(parser, f"{TOP_K}, or {predicting.TOP_K} for --protocol zhu")
    add_input_options(parser)


def run(args: argparse.Namespace) -> None:
    signature = get_protocol(args.protocol, args.stemmed_gold).signature(args.stemmed_gold)
    if args.predictions is not None:
        predicting.refuse(args, predicting.PREDICTION_OPTIONS, "--predictions")
    Destination(vars(args) | {"model": None}).check()  # scores may well go in a model's folder
    if args.test and args.baseline is None:
        raise ValueError("--test needs --baseline FILE, the predictions to compare with.")

    gold = list(documents_from(args.gold, args, labelled=True))
    ids = [document["id"] for document in gold]
    if repeated := [name for name, count in Counter(ids).items() if count > 1]:
        raise ValueError(f"Duplicate ids in the gold: {_some(repeated)}.")

    def measure(predictions: Iterable[Phrases]) -> dict[str, Statistic]:
        references = [document["keyphrases"] for document in gold]
        return document_statistics(
            predictions,
            references,
            gold,
            protocol=args.protocol,
            stemmed_references=args.stemmed_gold,
        )

    # The baseline first: a fault in its file should not wait for a slow model.
    baseline = None if args.baseline is None else measure(_aligned(args.baseline, ids))
    if args.predictions is not None:
        system = measure(_aligned(args.predictions, ids))
    else:
        system = measure(
            tqdm(_predict(args, gold), total=len(gold), unit=" documents", disable=None)
        )

    report: dict[str, Any] = {name: statistic.score for name, statistic in system.items()}
    report |= {"documents": len(gold), "signature": signature}
    if args.intervals or baseline:
        report["intervals"] = bootstrap_intervals(system)
    if baseline:
        report["test"] = args.test or TESTS[0]
        report["comparison"] = {
            name: {"baseline": baseline[name].score, **comparison}
            for name, comparison in compare_systems(system, baseline, test=report["test"]).items()
        }
    print(json.dumps(report) if args.json else "\n".join(_listing(report, system)))


def _aligned(path: str, ids: list[str]) -> list[list[str]]:
    predictions, known = read_predictions(path), set(ids)
    unmatched = {
        "gold ids with no prediction": [name for name in ids if name not in predictions],
        "ids that are not in the gold": [name for name in predictions if name not in known],
    }
    if faults := [f"{fault}: {_some(names)}" for fault, names in unmatched.items() if names]:
        raise ValueError(f"{path} does not match the gold; {'; '.join(faults)}.")
    return [predictions[name] for name in ids]


def _some(ids: list[str]) -> str:
    return ", ".join(map(repr, ids[:3])) + (f" and {len(ids) - 3} more" if len(ids) > 3 else "")


def _predict(args: argparse.Namespace, gold: list[Document]) -> Iterable[Phrases]:
    if not PROTOCOLS[args.protocol].exact:
        return predicting.predict(args, gold, TOP_K)
    if args.method:
        return predicting.predict(args, gold)
    from keyphrase_hf.hub.checkpoint import Checkpoint

    if Checkpoint(args.model).config.get("target") == "phrase":
        return predicting.predict(args, gold)
    reason = "--protocol zhu, which scores this model's one best sequence"
    predicting.refuse(args, (*predicting.LIMITS, "style", "language", "jobs", "batch_size"), reason)
    predicting.refuse(args, ["vocabulary", "train"], reason)
    pipe = predicting.load_pipeline(args)
    return pipe.best_sequences(gold, **predicting.given(args, ["num_beams"]))


def _listing(report: dict[str, Any], names: Collection[str]) -> Iterator[str]:
    if "intervals" not in report and "f1" not in names:  # a row for each kind and cutoff
        yield f"{'':12}{'P':>8}{'R':>8}{'F1':>8}"
        for kind, k in (name.split("_p@") for name in names if "_p@" in name):
            scores = (report[f"{kind}_{measure}@{k}"] for measure in ("p", "r", "f1"))
            yield f"{kind:8}{'@' + k:4}" + "".join(f"{score:8.4f}" for score in scores)
    else:
        rows = [{"": f"{name:13}"} | _cells(report, name) for name in names]
        widths = [max(len(heading), len(cell)) for heading, cell in rows[0].items()]
        for line in (list(rows[0]), *(list(row.values()) for row in rows)):
            yield "  ".join(map(str.rjust, line, widths))
    yield f"{report['documents']} documents; {report['signature']}"


def _cells(report: dict[str, Any], name: str) -> dict[str, str]:
    cells = {"score": f"{report[name]:.4f}"}
    if "intervals" in report:
        cells["95% interval"] = "[{:.4f}, {:.4f}]".format(*report["intervals"][name])
    if "comparison" in report:
        comparison = report["comparison"][name]
        cells["baseline"] = f"{comparison['baseline']:.4f}"
        cells["difference"] = f"{comparison['difference']:+.4f}"
        cells["its 95% interval"] = "[{:+.4f}, {:+.4f}]".format(*comparison["interval"])
        cells[f"p ({report['test']})"] = f"{comparison['p']:.4f}"
    return cells
