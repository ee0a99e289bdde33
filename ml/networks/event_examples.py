"""Event sequences of any length, resident on the device and batched by length."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor

from ml.networks.contract import Examples, Inputs

# Training batches are cut from this many batches' worth of shuffled stays, sorted by length.
# Sorting all the stays would make every epoch's batches the same.
POOL = 4


class EventExamples(Examples):
    """Stay `i` owns rows `offsets[i]:offsets[i + 1]` of `words`, `numbers` and `hours`.

    A batch is `words` and `hours` [step, stay], `numbers` [step, stay, number], `descriptors`
    [stay, descriptor] and `lengths` twice: on the device, and on the host, where it can steer a
    loop without waiting for the device. The longest stay comes first.
    """

    def __init__(
        self,
        offsets: np.ndarray,
        words: np.ndarray,
        numbers: np.ndarray,
        hours: np.ndarray,
        descriptors: np.ndarray,
        device: torch.device,
    ) -> None:
        self.lengths = np.diff(offsets)
        super().__init__([offsets[:-1], self.lengths, descriptors], device)
        self.events = [torch.as_tensor(each, device=device) for each in (words, numbers, hours)]

    def batches(
        self, stays: np.ndarray, size: int, rng: np.random.Generator | None = None
    ) -> Iterator[tuple[Tensor, Inputs]]:
        if rng is None:
            pools = np.zeros(len(stays), dtype=int)
        else:
            stays, pools = rng.permutation(stays), np.arange(len(stays)) // (POOL * size)
        order = stays[np.lexsort((-self.lengths[stays], pools))]
        on_device = torch.as_tensor(order, device=self.device)
        firsts = np.arange(0, len(order), size)
        for first in firsts if rng is None else rng.permutation(firsts):
            batch = slice(first, first + size)
            positions, host_lengths = on_device[batch], self.lengths[order[batch]]
            starts, lengths, descriptors = (each[positions] for each in self.tensors)
            steps = torch.arange(host_lengths[0], device=self.device)[:, None]
            rows = (starts + steps) * (steps < lengths)  # the first row of all serves as padding
            events = (each[rows] for each in self.events)
            yield positions, (*events, descriptors, lengths, torch.from_numpy(host_lengths))
