"""The time and peak memory of a command, and a table to print them in."""

import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

ICURISK = Path(sys.executable).with_name("icurisk")
SAMPLE_SECONDS = 0.25


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_gb: float
    printed: str = ""

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(self.seconds + other.seconds, max(self.peak_gb, other.peak_gb), other.printed)


def cost_of(*command: object, env: dict[str, str] | None = None) -> Cost:
    """Peak memory is the largest sampled sum of resident memory over all of its processes."""
    with tempfile.TemporaryFile("w+") as output:
        started, peak = time.perf_counter(), 0
        process = subprocess.Popen(list(map(str, command)), stdout=output, stderr=output, env=env)
        while process.returncode is None:
            with suppress(psutil.Error):
                parent = psutil.Process(process.pid)
                family = [parent, *parent.children(recursive=True)]
                peak = max(peak, sum(each.memory_info().rss for each in family))
            with suppress(subprocess.TimeoutExpired):
                process.wait(SAMPLE_SECONDS)
        seconds = time.perf_counter() - started
        output.seek(0)
        printed = output.read()
    if process.returncode:
        raise SystemExit(f"{command} failed:\n{printed}")
    return Cost(seconds, peak / 1e9, printed)


def print_header() -> None:
    print("\n| Work | Seconds | Peak GB | Ratio |\n|---|---|---|---|")


def print_row(work: str, cost: Cost, ratio: str = "") -> None:
    memory = f"{cost.peak_gb:.1f}" if cost.peak_gb >= 0.05 else ""
    seconds = f"{cost.seconds:.{2 if cost.seconds < 10 else 1}f}"
    print(f"| {work} | {seconds} | {memory} | {ratio} |", flush=True)
