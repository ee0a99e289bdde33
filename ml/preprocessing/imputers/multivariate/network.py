"""A small network that weighs one variable's clues, and its fitting."""

import math
from collections.abc import Mapping

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import l1_loss

from ml.preprocessing.imputers.multivariate.clues import Clues

WIDTH = 48
EPOCHS = 3
LEAST_BATCH, MOST_BATCH, STEPS_IN_EPOCH = 128, 512, 150
LEARNING_RATE = 5e-3
PACE = 0.2  # of the last layer, whose outputs must settle finely
WEIGHT_DECAY = 0.1
CHECKS = 5

Weights = dict[str, np.ndarray]
Examples = tuple[Clues, np.ndarray]  # with the true values


def correction(weights: Mapping[str, Tensor], inputs: Tensor) -> Tensor:
    """To the interpolation: a constant plus a sum of the moves, each weighted by the network."""
    hidden = torch.addmm(weights["first_bias"], weights["first"], inputs).relu_()  # [unit, cell]
    hidden = hidden + torch.addmm(weights["second_bias"], weights["second"], hidden).relu_()
    shares = torch.addmm(weights["last_bias"], weights["last"], hidden, alpha=PACE, beta=PACE)
    constant, shares = shares.split([1, len(shares) - 1])
    return constant[0] + (shares * inputs[: len(shares)]).sum(dim=0)


def estimate(weights: Weights, clues: Clues) -> np.ndarray:
    if not weights:
        return clues.baseline
    tensors = {name: torch.tensor(values) for name, values in weights.items()}
    batches = torch.from_numpy(clues.inputs).split(1000, dim=1)
    return clues.baseline + torch.cat([correction(tensors, batch) for batch in batches]).numpy()


def fit_corrector(training: Examples, checks: Examples, seed: int) -> Weights:
    """Minimise absolute error. Keep the weights that do best on the checks, or none at all."""
    clues, truth = training
    best: Weights = {}
    if len(truth) < LEAST_BATCH or not len(checks[1]):
        return best
    least_error = _error(best, checks)
    inputs = torch.from_numpy(clues.inputs).T.contiguous()
    target = torch.from_numpy(truth - clues.baseline)
    generator = torch.Generator().manual_seed(seed)
    weights = _initial_weights(len(clues.inputs), clues.moves, generator)
    optimiser = torch.optim.AdamW(weights.values(), weight_decay=WEIGHT_DECAY, fused=True)
    order = torch.cat([torch.randperm(len(truth), generator=generator) for _ in range(EPOCHS)])
    batches = order.split(min(MOST_BATCH, max(LEAST_BATCH, len(truth) // STEPS_IN_EPOCH)))
    for step, rows in enumerate(batches, start=1):
        done = step / len(batches)
        optimiser.param_groups[0]["lr"] = LEARNING_RATE * min(done / 0.05, 1.01 - done)
        optimiser.zero_grad()
        l1_loss(correction(weights, inputs.index_select(0, rows).T), target[rows]).backward()
        optimiser.step()
        if (len(batches) - step) % math.ceil(len(batches) / CHECKS) == 0:
            current = {name: values.detach().numpy().copy() for name, values in weights.items()}
            if (error := _error(current, checks)) < least_error:
                best, least_error = current, error
    return best


def _error(weights: Weights, examples: Examples) -> float:
    clues, truth = examples
    return np.abs(estimate(weights, clues) - truth).sum()


def _initial_weights(inputs: int, moves: int, generator: torch.Generator) -> dict[str, Tensor]:
    """The last layer is 0, so that the network starts by correcting nothing."""
    weights = {
        "first": torch.randn(WIDTH, inputs, generator=generator) / math.sqrt(3 * inputs),
        "first_bias": torch.zeros(WIDTH, 1),
        "second": torch.randn(WIDTH, WIDTH, generator=generator) / math.sqrt(3 * WIDTH),
        "second_bias": torch.zeros(WIDTH, 1),
        "last": torch.zeros(1 + moves, WIDTH),
        "last_bias": torch.zeros(1 + moves, 1),
    }
    return {name: values.requires_grad_() for name, values in weights.items()}
