"""Times us and a peer in turn, on the same documents and threads.

The first run installs the peers in .venv-peers.
"""

import argparse
import json
import os
import subprocess
import sys
from collections import Counter
from contextlib import ExitStack
from itertools import chain, count, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from environments import peer_python
from worker import VOCABULARY

from keyphrase_hf import read_documents
from keyphrase_hf.schema.batching import chunks
from keyphrase_hf.tokenization.token_ids import NUM_CONTROL
from keyphrase_hf.tokenization.whole_words import split_tokens

HERE = Path(__file__).resolve().parent
INSTALLS = (
    "torch==2.13.0",
    "keybert==0.9.0 configargparse pyonmttok sentencepiece six sacrebleu requests",
    "--no-deps OpenNMT-py==2.3.0 torchtext==0.5.0",  # the last that decodes with copy attention
)
# Our work, the peer's, and the documents in a round.
COMPARISONS = {
    "keybert": ("extraction", "keybert", 128),
    "opennmt-search": ("search", "search", 8),
    "opennmt-training": ("training", "training", 128),
}


def write_inputs(file: Path, size: int, rounds: int, folder: Path) -> None:
    """OpenNMT-py gets our tokens, cut at the paper's lengths, and our vocabulary."""
    documents, counts = [], Counter()
    for document in islice(read_documents(file), size * rounds):
        source = split_tokens(f"{document['title']}\n{document['abstract']}")
        target = split_tokens(" ; ".join(document["keyphrases"]))
        documents.append(
            {**document, "source": " ".join(source[:200]), "target": " ".join(target[:40])}
        )
        counts.update(source + target)
    if len(documents) < size * rounds:
        raise SystemExit(f"This needs {size * rounds:,} documents; {file} has {len(documents):,}.")
    words = chain((word for word, _ in counts.most_common()), (f"unused_{i}" for i in count()))
    (folder / "words.txt").write_text("\n".join(islice(words, VOCABULARY - NUM_CONTROL)), "utf-8")
    (folder / "rounds.json").write_text(json.dumps(list(chunks(documents, size))), "utf-8")


def one_round(process: subprocess.Popen[str], log: Path) -> tuple[float, float]:
    print(file=process.stdin, flush=True)
    if not (line := process.stdout.readline()):
        raise SystemExit(log.read_text(encoding="utf-8"))
    return tuple(json.loads(line))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("comparison", choices=COMPARISONS)
    parser.add_argument("file", type=Path, help="labelled documents")
    parser.add_argument("--rounds", type=int, default=3, help="after one that warms up")
    parser.add_argument("--threads", default="2")
    args = parser.parse_args()
    ours, theirs, size = COMPARISONS[args.comparison]
    env = os.environ | dict.fromkeys(("OMP_NUM_THREADS", "RAYON_NUM_THREADS"), args.threads)
    env["TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD"] = "1"  # OpenNMT-py reads back the pickle that it wrote

    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        write_inputs(args.file, size, args.rounds + 1, folder)
        log = stack.enter_context((folder / "log").open("wb"))
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": log, "text": True}
        processes = [
            stack.enter_context(
                subprocess.Popen([python, HERE / script, work, folder], env=env, **pipes)
            )
            for python, script, work in (
                (sys.executable, "ours.py", ours),
                (peer_python("peers", INSTALLS), "peers.py", theirs),
            )
        ]
        rounds = [[one_round(p, folder / "log") for p in processes] for _ in range(args.rounds + 1)]

    for name, results in zip(("ours", "peer"), zip(*rounds[1:], strict=True), strict=True):
        rates, memory = zip(*results, strict=True)
        print(f"{name}: {median(rates):.2f} documents/s, at most {max(memory):,.0f} MB")
    ratios = [us[0] / peer[0] for us, peer in rounds[1:]]
    print(f"median ratio: {median(ratios):.2f} (from {min(ratios):.2f} to {max(ratios):.2f})")


if __name__ == "__main__":
    main()
