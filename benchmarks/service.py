"""Starts `keyphrase-hf serve` on 127.0.0.1, and measures it beside `keyphrase-hf generate`.

Linux only. The clients are one small event loop, which shares the machine with the server.
"""

import argparse
import asyncio
import compileall
import json
import os
import re
import signal
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import cycle, islice
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from typing import Any

import keyphrase_hf
from keyphrase_hf.server.settings import TOKEN_VARIABLE

COMMAND = [sys.executable, "-m", "keyphrase_hf"]
CLIENTS = 16
STEPS = ("latency", "rate", "memory", "map")


class Client:
    """One connection. A library's client would take as much of the cores as the server's HTTP."""

    def __init__(self, port: int) -> None:
        self.port = port

    async def __aenter__(self) -> "Client":
        self.reader, self.writer = await asyncio.open_connection("127.0.0.1", self.port)
        return self

    async def __aexit__(self, *_: object) -> None:
        self.writer.close()

    async def ask(self, method: str, path: str, body: bytes = b"") -> bytes:
        self.writer.write(
            f"{method} {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Type: application/json\r\n"
            f"Content-Length: {len(body)}\r\n\r\n".encode()
            + body
        )
        head = (await self.reader.readuntil(b"\r\n\r\n")).decode()
        length = re.search(r"(?i)content-length: (\d+)", head)
        answer = await self.reader.readexactly(int(length[1]) if length else 0)
        if not head.startswith("HTTP/1.1 2"):
            raise SystemExit(f"{method} {path}: {head.splitlines()[0]} {answer[:200]!r}")
        return answer


@contextmanager
def server(folder: Path) -> Iterator[tuple[int, int]]:
    """Its process id and port."""
    start = time.perf_counter()
    with subprocess.Popen(
        [*COMMAND, "serve", "--port", "0", "--no-browser", "--workspace", str(folder)],
        env=os.environ | {TOKEN_VARIABLE: ""},
        stderr=subprocess.PIPE,
        encoding="utf-8",
    ) as process:
        try:
            line = process.stderr.readline()
            if not (port := re.search(r"http://127\.0\.0\.1:(\d+)/", line)):
                raise SystemExit(line)
            print(f"start: {time.perf_counter() - start:.2f} s, {cpu(process.pid):.2f} s of CPU")
            yield process.pid, int(port[1])
        finally:
            process.send_signal(signal.SIGINT)


def family(pid: int) -> Iterator[int]:
    yield pid
    for children in Path(f"/proc/{pid}/task").glob("*/children"):
        with suppress(OSError):  # the thread has ended
            for child in children.read_text(encoding="utf-8").split():
                yield from family(int(child))


def status(pid: int) -> list[list[str]]:
    """The fields of proc(5)'s stat, from the third, of a process and its descendants."""
    paths = (Path(f"/proc/{member}/stat") for member in family(pid))
    return [path.read_text(encoding="utf-8").rpartition(")")[2].split() for path in paths]


def cpu(pid: int) -> float:
    return sum(int(f[11]) + int(f[12]) for f in status(pid)) / os.sysconf("SC_CLK_TCK")


def mebibytes(pid: int) -> float:
    return sum(int(fields[21]) for fields in status(pid)) * os.sysconf("SC_PAGE_SIZE") / 2**20


async def send(port: int, rows: Iterable[dict[str, Any]], clients: int = 1) -> list[float]:
    """A request for each row. The milliseconds that each took."""
    remaining, times = iter(rows), []

    async def run() -> None:
        async with Client(port) as client:
            for row in remaining:
                body, start = json.dumps({"documents": [row]}).encode(), time.perf_counter()
                await client.ask("POST", "/v1/keyphrases", body)
                times.append(1000 * (time.perf_counter() - start))

    await asyncio.gather(*(run() for _ in range(clients)))
    return times


def spread(times: list[float]) -> str:
    return (
        f"median {median(times):.1f} ms, 95% within {quantiles(times, n=20)[-1]:.1f} ms, "
        f"slowest {max(times):.0f} ms, of {len(times):,}"
    )


def lines(rows: Iterable[dict[str, Any]]) -> bytes:
    return "".join(f"{json.dumps(row)}\n" for row in rows).encode()


async def rate(pid: int, port: int, rows: list[dict[str, Any]], folder: Path, limit: int) -> None:
    (folder / "in.jsonl").write_bytes(lines(rows))
    start, before = time.perf_counter(), sum(os.times()[2:4])
    generate = [*COMMAND, "generate", str(folder / "in.jsonl")]
    subprocess.run(generate, stdout=subprocess.DEVNULL, check=True, timeout=limit)
    command = time.perf_counter() - start, sum(os.times()[2:4]) - before

    start, before = time.perf_counter(), cpu(pid) + time.process_time()
    await send(port, rows, CLIENTS)
    service = time.perf_counter() - start, cpu(pid) + time.process_time() - before
    for name, (seconds, used) in (("the command", command), (f"{CLIENTS} clients", service)):
        print(
            f"{name}: {len(rows) / seconds:.0f} a second, {1000 * used / len(rows):.2f} ms of CPU"
        )
    print(f"share: {command[0] / service[0]:.0%}, and {command[1] / service[1]:.0%} by CPU time")


async def memory(pid: int, port: int, rows: Iterator[dict[str, Any]], requests: int) -> None:
    sizes, start = [], time.perf_counter()
    for _ in range(10):
        await send(port, islice(rows, requests // 10), CLIENTS)
        sizes.append(f"{mebibytes(pid):.0f}")
    speed = requests / (time.perf_counter() - start)
    print(f"MiB after each tenth of {requests:,} requests, at {speed:.0f} a second:", *sizes)


async def beside_a_map(port: int, rows: Iterator[dict[str, Any]], records: int) -> None:
    """As the page asks for one. The records' phrases are found as part of it."""
    times: list[float] = []

    async def ask(method: str, path: str, body: bytes = b"") -> Any:
        async with Client(port) as page:
            return json.loads(await page.ask(method, f"/api/collections{path}", body) or "null")

    async def probe_during(kind: str) -> None:
        while (job := (await ask("GET", f"/{id}"))["jobs"][kind])["state"] != "done":
            if job["state"] in ("failed", "cancelled"):
                raise SystemExit(f"The {kind} ended so: {job}")
            for _ in range(4):
                times.extend(await send(port, islice(rows, 1)))
                await asyncio.sleep(0.2)

    id = (await ask("POST", "", b'{"name": "Benchmark"}'))["id"]
    await ask("POST", f"/{id}/files?name=a.jsonl", lines(islice(rows, records)))
    start = time.perf_counter()
    await probe_during("reading")
    await ask("POST", f"/{id}/map", b'{"phrases": "generated"}')
    await probe_during("map")
    seconds = time.perf_counter() - start
    print(f"while {records:,} records were read and mapped, in {seconds:.0f} s:", spread(times))


async def measure(args: argparse.Namespace, pid: int, port: int, folder: Path) -> None:
    documents = islice(keyphrase_hf.read_documents(args.files), 50_000)
    rows = cycle({part: row[part] for part in ("title", "abstract")} for row in documents)
    await send(port, islice(rows, 300), CLIENTS)  # starts the workers
    if "latency" in args.steps:
        print("one abstract:", spread(await send(port, list(islice(rows, 200)))))
    if "rate" in args.steps:
        await rate(pid, port, list(islice(rows, args.documents)), folder, args.seconds)
    if "memory" in args.steps:
        await memory(pid, port, rows, args.requests)
    if "map" in args.steps:
        await beside_a_map(port, rows, args.records)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("files", type=Path, nargs="+", help="abstracts; read again if they are too few")
    add("--steps", nargs="+", choices=STEPS, default=STEPS)
    add("--documents", type=int, default=4000, help="for the rate")
    add("--requests", type=int, default=20_000, help="for the memory")
    add("--records", type=int, default=10_000, help="for the map")
    add("--seconds", type=int, default=600, help="after which it gives up")
    args = parser.parse_args()
    compileall.compile_dir(keyphrase_hf.__path__[0], quiet=1)  # as pip does, unless it is editable
    with TemporaryDirectory() as folder, server(Path(folder)) as (pid, port):
        asyncio.run(asyncio.wait_for(measure(args, pid, port, Path(folder)), args.seconds))


if __name__ == "__main__":
    main()
