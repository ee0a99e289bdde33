"""Fitted decision trees as plain arrays, so that scoring needs no tree library and no pickle."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Self

import numpy as np

from ml.state import State

LEAF = -1
# Stays times trees walked at once: small enough to stay in the processor's cache.
PATHS_AT_ONCE = 1 << 16


@dataclass(frozen=True)
class Forest:
    """Arrays over the nodes of all trees. A value goes left if it is at most the threshold."""

    roots: np.ndarray
    feature: np.ndarray  # LEAF at a leaf
    threshold: np.ndarray
    missing_goes_left: np.ndarray
    children: np.ndarray  # [node, left or right]
    value: np.ndarray

    @classmethod
    def join(cls, trees: Sequence[Self]) -> Self:
        starts = np.cumsum([0, *(len(tree.feature) for tree in trees[:-1])])
        placed = list(zip(trees, starts, strict=True))
        return cls(
            roots=np.concatenate([tree.roots + start for tree, start in placed]),
            feature=np.concatenate([tree.feature for tree in trees]),
            threshold=np.concatenate([tree.threshold for tree in trees]),
            missing_goes_left=np.concatenate([tree.missing_goes_left for tree in trees]),
            children=np.concatenate([tree.children + start for tree, start in placed]),
            value=np.concatenate([tree.value for tree in trees]),
        )

    def total(self, features: np.ndarray) -> np.ndarray:
        """For each row, the sum of the leaves that it reaches."""
        rows = max(1, PATHS_AT_ONCE // len(self.roots))
        blocks = np.split(features, range(rows, len(features), rows))
        return np.concatenate([self._total(block) for block in blocks])

    def _total(self, features: np.ndarray) -> np.ndarray:
        # Each row twice, with its gaps below and then above every threshold.
        sides = [np.where(np.isnan(features), gap, features) for gap in (-np.inf, np.inf)]
        cells, children = np.hstack(sides).ravel(), self.children.ravel()
        cell = self.feature + features.shape[1] * ~self.missing_goes_left
        # A split of gaps from values has an infinite threshold, which a gap must still exceed.
        splits, threshold = self.feature != LEAF, np.minimum(self.threshold, 1e300)
        nodes = np.tile(self.roots, len(features))
        row_start = np.repeat(2 * features.shape[1] * np.arange(len(features)), len(self.roots))
        walking = np.flatnonzero(splits[nodes])
        at = nodes[walking]
        while len(walking):
            right = cells.take(row_start.take(walking) + cell.take(at)) > threshold.take(at)
            nodes[walking] = at = children.take(2 * at + right)
            further = np.flatnonzero(splits.take(at))
            walking, at = walking.take(further), at.take(further)
        return self.value[nodes].reshape(len(features), len(self.roots)).sum(axis=1)

    def state(self) -> State:
        return asdict(self)
