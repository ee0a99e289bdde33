"""What is known about one cell of the grid without looking at it.

Nothing here reads the cell's own value, so every measured cell can serve as a training target.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ml.preprocessing.imputers.neighbours import Neighbours

ANCHORS = 4  # a variable's own readings on each side of the cell
PARTNER_ANCHORS = 2  # those at which its partners are looked up too


@dataclass(frozen=True)
class Context:
    """Standardised stays. A cell is `stay * hours + hour`."""

    hours: int
    grid: np.ndarray  # [variable, cell], NaN where not measured
    measured: np.ndarray  # [cell, variable]
    filled: np.ndarray  # [cell, variable], interpolated
    descriptors: np.ndarray  # [stay, descriptor]

    @classmethod
    def of(cls, grid: np.ndarray, descriptors: np.ndarray) -> Self:
        _, hours, variables = grid.shape
        measured = ~np.isnan(grid)
        filled = np.where(measured, grid, Neighbours.of(grid).interpolated())
        filled[np.isnan(filled)] = 0
        by_variable = np.ascontiguousarray(grid.reshape(-1, variables).T)
        measured, filled = measured.reshape(-1, variables), filled.reshape(-1, variables)
        return cls(hours, by_variable, measured, filled, descriptors)


@dataclass(frozen=True)
class Clues:
    """float32, a row for each cell."""

    baseline: np.ndarray  # the linear interpolation
    moves: np.ndarray  # ways in which the truth might depart from it, for a network to weigh
    circumstances: np.ndarray


@dataclass(frozen=True)
class Anchors:
    """A series' nearest readings in other hours: before, after, the next before, and so on."""

    cells: np.ndarray  # [anchor, cell]; the cell itself where there is none
    values: np.ndarray  # [anchor, cell]; the stay's mean where there is none
    closeness: np.ndarray  # [anchor, cell]; 1 / hours away, 0 where there is none
    count: np.ndarray  # of the stay's other readings
    mean: np.ndarray  # of those; 0 if there are none

    @classmethod
    def of(cls, series: np.ndarray, hours: int, cells: np.ndarray, each_side: int) -> Self:
        known = ~np.isnan(series)
        zeroed = np.where(known, series, 0)
        stay, is_known = cells // hours, known[cells]
        count = known.reshape(-1, hours).sum(axis=1)[stay] - is_known
        total = zeroed.reshape(-1, hours).sum(axis=1, dtype=np.float64)[stay] - zeroed[cells]
        mean = (total / np.maximum(count, 1)).astype(np.float32)

        beyond = np.full(each_side, -hours)  # in no stay
        readings = np.concatenate([beyond, np.flatnonzero(known), beyond]).astype(np.int32)
        after = np.cumsum(known, dtype=np.int32)[cells] + each_side
        before = after - 1 - is_known
        found = readings[[rank for k in range(each_side) for rank in (before - k, after + k)]]
        exists = found // hours == stay
        found = np.where(exists, found, cells)
        closeness = exists / np.maximum(np.abs(found - cells), 1).astype(np.float32)
        return cls(found, np.where(exists, zeroed[found], mean), closeness, count, mean)

    @property
    def shares(self) -> np.ndarray:
        """[2, cell]: the weights of the readings before and after in a linear interpolation."""
        return self.closeness[:2] / np.maximum(self.closeness[:2].sum(axis=0), 1e-9)


def gather_clues(
    context: Context, variable: int, partners: np.ndarray, relations: np.ndarray, cells: np.ndarray
) -> Clues:
    """`relations[relation, partner]` are slopes of the variable on its first few partners."""
    cells = cells.astype(np.int32)
    own = Anchors.of(context.grid[variable], context.hours, cells, ANCHORS)
    shares = own.shares
    baseline = (shares * own.values[:2]).sum(axis=0)
    moves = [own.values - baseline, [own.mean - baseline, -baseline]]
    notes = [own.closeness, shares, [np.log1p(own.count) / 3, own.count == 0]]
    notes.append([cells % context.hours / context.hours, np.exp(-(cells % context.hours) / 2)])

    # How far each partner has moved since the variable was measured.
    looked_up = own.cells[: 2 * PARTNER_ANCHORS]
    for partner in partners:
        filled, measured = context.filled[:, partner], context.measured[:, partner]
        now = filled[cells]
        moves += [now - filled[looked_up], [(now - baseline) * measured[cells]]]
        notes.append(measured[looked_up[:2]])

    # A stay keeps its own offset from a relation, such as mean pressure's to the other two.
    for slopes in relations:
        used = np.flatnonzero(slopes)
        expected = (slopes[used, np.newaxis] * context.grid[partners[used]]).sum(axis=0)
        offset = Anchors.of(context.grid[variable] - expected, context.hours, cells, 2)
        estimates = expected[cells] + np.vstack([offset.values, offset.mean])
        moves.append(np.where(np.isnan(estimates), 0, estimates - baseline))
        notes.append(offset.closeness[:2] * ~np.isnan(estimates[0]))

    levels, measured = context.filled.take(cells, axis=0), context.measured.take(cells, axis=0)
    changes = levels.copy()
    for share, anchor in zip(shares, own.cells, strict=False):
        changes -= share[:, np.newaxis] * context.filled.take(anchor, axis=0)
    levels[:, variable] = changes[:, variable] = measured[:, variable] = 0
    descriptors = context.descriptors.take(cells // context.hours, axis=0)
    circumstances = [np.vstack(notes, dtype=np.float32).T, levels, changes, measured, descriptors]
    return Clues(
        baseline,
        np.ascontiguousarray(np.vstack(moves, dtype=np.float32).T),
        np.hstack(circumstances, dtype=np.float32),
    )
