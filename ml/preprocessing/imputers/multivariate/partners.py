"""Find in the training stays which variables move with which."""

import numpy as np

from ml.preprocessing.imputers.neighbours import Neighbours

PARTNERS = 5
# Which of its first partners a variable is regressed on: each alone, and two together.
RELATIONS = ([0], [1], [0, 1])


def choose_partners(grid: np.ndarray) -> np.ndarray:
    """[variable, rank]: the others whose departures from a straight line best explain its own."""
    departures = (grid - Neighbours.of(grid).interpolated()).reshape(-1, grid.shape[-1])
    known = ~np.isnan(departures)
    # The square root keeps a few wild readings from deciding.
    departures = np.where(known, np.sign(departures) * np.sqrt(np.abs(departures)), 0)
    together = departures.T @ departures
    explained = together**2 / (known.T.astype(np.float32) @ departures**2 + 1e-6)
    np.fill_diagonal(explained, -1)
    return np.argsort(-explained, axis=1, kind="stable")[:, : min(PARTNERS, len(explained) - 1)]


def fit_relations(grid: np.ndarray, variable: int, partners: np.ndarray) -> np.ndarray:
    """[relation, partner]: slopes of the variable's changes on its partners' changes."""
    relations = [each for each in RELATIONS if max(each) < len(partners)]
    slopes = np.zeros((len(relations), len(partners)), np.float32)
    for row, used in zip(slopes, relations, strict=True):
        values = grid[..., [variable, *partners[used]]]
        stay, hour = np.nonzero(~np.isnan(values).any(axis=-1))
        changes = np.diff(values[stay, hour], axis=0)[np.diff(stay) == 0].astype(np.float64)
        row[used] = _least_absolute_slopes(changes[:, 1:], changes[:, 0])
    return slopes


def _least_absolute_slopes(inputs: np.ndarray, target: np.ndarray) -> np.ndarray:
    """By reweighted least squares. Unlike plain least squares, it finds a mostly exact formula."""
    slopes, ridge = np.zeros(inputs.shape[1]), np.eye(inputs.shape[1])
    for _ in range(15):
        weighted = inputs.T / np.maximum(np.abs(target - inputs @ slopes), 1e-3)
        slopes = np.linalg.solve(weighted @ inputs + ridge, weighted @ target)
    return slopes
