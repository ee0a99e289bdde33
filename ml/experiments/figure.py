"""Each arm's figure and interval, one under another."""

import pandas as pd
from matplotlib.figure import Figure

from ml.evaluation.metrics import METRICS
from ml.report.figures.style import new_axes, styled

ROW_HEIGHT = 0.17  # inches, for each marker
MARKERS = "osD"


@styled()
def interval_figure(table: pd.DataFrame, metric: str, series: str | None = None) -> Figure:
    """From rows of results. The column `series` tells apart several rows of one `name`."""
    names = pd.Index(table["name"].unique())
    groups = list(table.groupby(series, sort=False)) if series else [(None, table)]
    height = 1.1 + ROW_HEIGHT * len(names) * (len(groups) + 1)
    figure, axes = new_axes(height, 6.4, xlabel=f"{METRICS[metric]}, with its 95% interval")
    for number, (label, rows) in enumerate(groups):
        offset = (number - (len(groups) - 1) / 2) / (len(groups) + 1)
        heights = names.get_indexer(rows["name"]) + offset
        [line] = axes.plot(rows[metric], heights, MARKERS[number], markersize=4.5, label=label)
        axes.hlines(heights, rows[f"{metric}_low"], rows[f"{metric}_high"], line.get_color())
    axes.set_yticks(range(len(names)), names)
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.grid(axis="y", visible=False)
    if series:
        figure.legend(loc="outside lower center", ncols=len(groups))
    return figure
