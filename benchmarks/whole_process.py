"""Times `keyphrase-hf generate` from start to exit, and adds up the memory of its processes.

Linux only. With --yake, YAKE takes turns with it, installed in .venv-yake.
"""

import argparse
import compileall
import json
import subprocess
import sys
import time
from contextlib import suppress
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from environments import peer_python

import keyphrase_hf


def peak_memory(pid: int) -> dict[int, int]:
    """In KiB, for a process and its descendants. Pages that they share count in each."""
    peaks = {}
    with suppress(OSError, IndexError):  # it has ended
        status = Path(f"/proc/{pid}/status").read_text(encoding="utf-8")
        peaks[pid] = int(status.split("VmHWM:")[1].split()[0])
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            for child in children.read_text(encoding="utf-8").split():
                peaks |= peak_memory(int(child))
    return peaks


def measure(command: list[object], output: Path, documents: int) -> tuple[float, float]:
    """Seconds and MiB."""
    peaks: dict[int, int] = {}
    with output.open("w+b") as lines:
        start = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=lines)
        while process.poll() is None:
            peaks |= peak_memory(process.pid)
            time.sleep(min(0.005 + (time.perf_counter() - start) / 200, 0.2))
        seconds = time.perf_counter() - start
        lines.seek(0)
        if process.returncode or sum(1 for _ in lines) != documents:
            raise SystemExit(f"{command} failed.")
    return seconds, sum(peaks.values()) / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+", help="read again if they are too short")
    parser.add_argument("--documents", type=int, nargs="+", default=[3, 2000])
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--yake", action="store_true")
    args = parser.parse_args()
    compileall.compile_dir(keyphrase_hf.__path__[0], quiet=1)  # as pip does, unless it is editable
    commands: dict[str, list[object]] = {"ours": [sys.executable, "-m", "keyphrase_hf", "generate"]}
    if args.yake:
        script = Path(__file__).with_name("yake_command.py")
        commands["YAKE"] = [peer_python("yake", ["yake==0.7.3"]), script]

    for size in args.documents:
        with TemporaryDirectory() as folder:
            source, output = Path(folder, "in.jsonl"), Path(folder, "out.jsonl")
            with source.open("w", encoding="utf-8") as lines:
                for row in islice(cycle(keyphrase_hf.read_documents(args.files)), size):
                    print(
                        json.dumps({part: row[part] for part in ("title", "abstract")}), file=lines
                    )
            rounds = [
                [measure([*command, source], output, size) for command in commands.values()]
                for _ in range(args.rounds)
            ]
        for name, results in zip(commands, zip(*rounds, strict=True), strict=True):
            times, memory = zip(*results, strict=True)
            print(
                f"{size:,} documents, {name}: {median(times):.2f} s ({min(times):.2f} to "
                f"{max(times):.2f}), {size / median(times):.0f} a second, {max(memory):.0f} MiB",
                flush=True,
            )


if __name__ == "__main__":
    main()
