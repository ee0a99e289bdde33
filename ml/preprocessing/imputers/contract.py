"""What every imputer does."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Self

import numpy as np

from ml.state import State
from ml.warehouse.stays import Stays


@dataclass(frozen=True)
class Imputed:
    """float32 `[stay, hour, variable]` in the variables' own units."""

    mean: np.ndarray
    variance: np.ndarray | None = None


class Imputer(ABC):
    """Learns from training stays only, and fills each stay without regard to the others.

    Measured hours keep their value. Only levels are filled in: in an hour without a reading an
    amount and a flag are 0.
    """

    @abstractmethod
    def fit(self, stays: Stays, seed: int = 0) -> Self: ...

    @abstractmethod
    def transform(self, stays: Stays) -> Imputed: ...

    @abstractmethod
    def state(self) -> State: ...

    @abstractmethod
    def restore(self, state: State) -> Self: ...
