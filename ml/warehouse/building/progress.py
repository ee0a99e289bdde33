"""Showing how far a build has come."""

import time
from typing import Self

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

_SLOW_STEP_SECONDS = 10


class BuildProgress:
    """A bar on a terminal; in a log, a line for each slow step."""

    def __init__(self) -> None:
        self._console = Console(stderr=True)
        self._bar = Progress(
            BarColumn(),
            MofNCompleteColumn(),
            TimeElapsedColumn(),
            TextColumn("{task.description}"),
            console=self._console,
            transient=True,
            disable=not self._console.is_terminal,
        )
        self._task = self._bar.add_task("starting dbt", total=None)
        self._running: dict[str, float] = {}

    def __enter__(self) -> Self:
        self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        if not self._bar.disable:
            self._bar.stop()

    def update(self, total: int | None = None, started: str = "", finished: str = "") -> None:
        if started:
            self._running[started] = time.monotonic()
        if finished:
            seconds = time.monotonic() - self._running.pop(finished, time.monotonic())
            if self._bar.disable and seconds >= _SLOW_STEP_SECONDS:
                self._console.print(f"{finished}: {seconds:.0f} s", highlight=False)
        longest_running = next(iter(self._running), "")
        self._bar.update(
            self._task, total=total, advance=bool(finished), description=longest_running
        )
