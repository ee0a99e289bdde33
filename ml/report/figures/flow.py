"""The cohort flow diagram."""

import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch

from ml.report.figures.style import BLUE, MUTED, new_axes, styled

STEP, BOX, WIDTH = 1.0, 0.68, 6.0  # the spine of boxes is WIDTH of 10 units wide


@styled()
def flow_figure(flow: Sequence[Mapping[str, Any]], arms: Mapping[str, str]) -> Figure:
    """`flow` has criterion, stays_removed and stays_left. `arms` are the boxes at its end."""
    rows = len(flow) + 1
    figure, axes = new_axes(0.78 * rows, xlim=(-0.1, 10.1), ylim=(rows - 0.55, -0.45))
    axes.set_axis_off()
    for row, step in enumerate(flow):
        criterion = textwrap.fill(step["criterion"][0].upper() + step["criterion"][1:], 40)
        _box(axes, 0, row, WIDTH, criterion, f"{step['stays_left']:,} stays")
        if row:
            _arrow(axes, (WIDTH / 2, row - STEP + BOX / 2), (WIDTH / 2, row - BOX / 2))
        if step["stays_removed"]:
            _arrow(axes, (WIDTH / 2, row - 0.54), (WIDTH + 0.9, row - 0.54))
            removed = f"{step['stays_removed']:,} left out"
            axes.text(WIDTH + 1, row - 0.54, removed, va="center", color=MUTED)
    width = WIDTH if len(arms) == 1 else (10 - 0.3 * (len(arms) - 1)) / len(arms)
    for position, (name, text) in enumerate(arms.items()):
        left, row = position * (width + 0.3), len(flow)
        _box(axes, left, row, width, name, text, filled=True)
        middle, fork = left + width / 2, row - 0.56
        elbow = [WIDTH / 2, WIDTH / 2, middle], [row - STEP + BOX / 2, fork, fork]
        axes.plot(*elbow, color=MUTED, linewidth=0.8)
        _arrow(axes, (middle, fork), (middle, row - BOX / 2))
    return figure


def _box(
    axes: Axes, left: float, row: int, width: float, title: str, count: str, filled: bool = False
) -> None:
    corner, colour = (left, row - BOX / 2), BLUE if filled else "#eef3f8"
    outline: dict[str, Any] = {"boxstyle": "round,pad=0,rounding_size=0.12", "mutation_aspect": 0.6}
    axes.add_patch(FancyBboxPatch(corner, width, BOX, color=colour, **outline))
    text: dict[str, Any] = {"ha": "center", "va": "center", "size": 8.5}
    text |= {"color": "white"} if filled else {}
    axes.text(left + width / 2, row - 0.12, title, linespacing=1, **text)
    axes.text(left + width / 2, row + 0.17, count, weight="bold", **text)


def _arrow(axes: Axes, start: tuple[float, float], end: tuple[float, float]) -> None:
    style = {"arrowstyle": "-|>", "color": MUTED, "linewidth": 0.8, "shrinkA": 0, "shrinkB": 0}
    axes.annotate("", end, start, arrowprops=style)
