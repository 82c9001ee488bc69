"""What the two reproduction scripts share: steps that are skipped once done, and tables."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path

from keyphrase_hf import read_documents
from keyphrase_hf.cli.main import main
from keyphrase_hf.evaluation.metric import Statistic, document_statistics
from keyphrase_hf.replacing import replacing

Statistics = dict[str, Statistic]


def keyphrase_hf(*arguments: object) -> None:
    """Run a command, as a user would."""
    print("keyphrase-hf", *arguments, flush=True)
    if status := main(list(map(str, arguments))):
        raise SystemExit(status)


def write_lines(rows: Iterable[object], path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as file:
        file.writelines(f"{json.dumps(row)}\n".encode() for row in rows)


def statistics(
    gold: Path, predictions: Path, protocol: str = "default", keep: Sequence[bool] | None = None
) -> Statistics:
    """`predictions` has a row for each gold document, in order. `keep` selects among them."""
    with predictions.open(encoding="utf-8") as lines:
        pairs = list(zip(read_documents(gold), map(json.loads, lines), strict=True))
    pairs = [pair for i, pair in enumerate(pairs) if keep is None or keep[i]]
    return document_statistics(
        [row["keyphrases"] for _, row in pairs],
        [document["keyphrases"] for document, _ in pairs],
        [document for document, _ in pairs],
        protocol=protocol,
    )


def validations(model: Path, stage: str) -> list[dict[str, float]]:
    """The logs of each time that a stage of training was validated."""
    record = json.loads((model / "_training" / f"{stage}.json").read_bytes())
    return [log for log in record["logs"] if "eval_loss" in log]


def table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Nothing, if there are no rows."""
    if not (rows := list(rows)):
        return ""
    lines = [header, ["---"] * len(header), *rows]
    return f"### {title}\n\n" + "".join(f"| {' | '.join(line)} |\n" for line in lines)
