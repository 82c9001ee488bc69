"""The time for one abstract, and the rate and memory of `generate` as its input grows tenfold."""

import argparse
import json
import os
import subprocess
import sys
import time
from itertools import islice
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

from worker import peak_megabytes

from keyphrase_hf import load, read_documents


def latency(file: Path) -> None:
    pipe, times = load(device="cpu"), []
    for document in islice(read_documents(file), 301):
        start = time.perf_counter()
        pipe(document)
        times.append(1000 * (time.perf_counter() - start))
    first, *rest = times
    slow = quantiles(rest, n=20)[-1]
    print(f"one abstract: median {median(rest):.0f} ms, 95% under {slow:.0f}, first {first:.0f}")


def generate(file: Path, size: int) -> tuple[float, float]:
    """The whole command's seconds and megabytes."""
    with TemporaryDirectory() as folder:
        source, target = Path(folder, "in.jsonl"), Path(folder, "out.jsonl")
        with source.open("w", encoding="utf-8") as lines:
            lines.writelines(f"{json.dumps(d)}\n" for d in islice(read_documents(file), size))
        command = ["-m", "keyphrase_hf", "generate", source, "--device", "cpu", "-o", target]
        start = time.perf_counter()
        _, status, usage = os.wait4(subprocess.Popen([sys.executable, *command]).pid, 0)
        seconds = time.perf_counter() - start
        with target.open("rb") as lines:
            if status or sum(1 for _ in lines) != size:
                raise SystemExit(f"generate failed, or {file} has under {size:,} documents.")
    return seconds, peak_megabytes(usage)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--sizes", type=int, nargs="*", default=[10_000, 100_000])
    args = parser.parse_args()
    start_up, _ = generate(args.file, 1)
    print(f"start-up: {start_up:.1f} s")
    for size in args.sizes:
        seconds, memory = generate(args.file, size)
        rate = size / (seconds - start_up)
        print(
            f"{size:,} documents: {rate:.0f} a second after start-up, {memory:,.0f} MB", flush=True
        )
    latency(args.file)  # last, since a child process starts with its parent's peak memory


if __name__ == "__main__":
    main()
