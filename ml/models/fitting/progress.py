"""One progress bar over folds that are fitted in other processes."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from rich.console import Console
from rich.live import Live
from rich.progress import Progress, TimeElapsedColumn


@dataclass(frozen=True)
class FoldProgress:
    """Writes one fold's share done into a small file that every process maps."""

    path: Path
    fold: int

    def __call__(self, fraction: float) -> None:
        np.memmap(self.path, np.float32, "r+")[self.fold] = fraction


@contextmanager
def progress_bar(title: str | None, folds: int, scratch: Path) -> Iterator[list[FoldProgress]]:
    path = scratch / "progress"
    np.zeros(max(folds, 1), np.float32).tofile(path)
    console = Console(stderr=True)
    bar = Progress(*Progress.get_default_columns()[:3], TimeElapsedColumn(), console=console)
    task = bar.add_task(title or "", total=1)

    def refreshed() -> Progress:
        bar.update(task, completed=float(np.fromfile(path, np.float32).mean()))
        return bar

    reporters = [FoldProgress(path, fold) for fold in range(folds)]
    if title is None or not (console.is_terminal or console.is_jupyter):
        yield reporters
        return
    with Live(console=console, get_renderable=refreshed, transient=True):
        yield reporters
