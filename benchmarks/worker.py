"""One contestant's process: it sets up once, then does a timed round for each line it is sent."""

import json
import resource
import sys
import time
from collections.abc import Callable, Mapping
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

Round = Callable[[], object]
Documents = list[dict[str, Any]]

# The `ye-wang` size and Ye & Wang's beam, for both sides.
VOCABULARY, BEAMS, STEPS, SEARCH_BATCH, TRAINING_BATCH = 50_000, 50, 15, 8, 32


def peak_megabytes(usage: resource.struct_rusage) -> float:
    return usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


def serve(works: Mapping[str, Callable[[Documents, Path], Round]]) -> None:
    """Round 0 warms up. No later one repeats a document, which a cache would remember."""
    name, folder, results = sys.argv[1], Path(sys.argv[2]), sys.stdout
    rounds = json.loads((folder / "rounds.json").read_text(encoding="utf-8"))
    with redirect_stdout(sys.stderr):
        for documents, _ in zip(rounds, sys.stdin, strict=False):
            work = works[name](documents, folder)
            start = time.perf_counter()
            work()
            rate = len(documents) / (time.perf_counter() - start)
            memory = peak_megabytes(resource.getrusage(resource.RUSAGE_SELF))
            print(json.dumps([rate, memory]), file=results, flush=True)
