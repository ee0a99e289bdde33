"""A small network that weighs one variable's clues, and its fitting."""

import math
from collections.abc import Mapping

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import l1_loss

from ml.preprocessing.imputers.multivariate.clues import Clues

WIDTH = 64
EPOCHS = 3
LEAST_BATCH, MOST_BATCH, STEPS_IN_EPOCH = 128, 512, 150
LEARNING_RATE = 5e-3
WEIGHT_DECAY = 0.1
CHECKS = 5
# The network's inputs are cut off here, so that a wild reading cannot drive it far from all it saw.
WILDEST = 6.0

Weights = dict[str, np.ndarray]
Examples = tuple[Clues, np.ndarray]  # with the true values


def correction(weights: Mapping[str, Tensor], moves: Tensor, circumstances: Tensor) -> Tensor:
    """To the interpolation: a constant plus a sum of the moves, each weighted by the network."""
    inputs = torch.cat([moves, moves.abs().sqrt_(), circumstances], dim=1).clamp_(-WILDEST, WILDEST)
    hidden = torch.addmm(weights["first_bias"], inputs, weights["first"]).relu_()
    hidden = hidden + torch.addmm(weights["second_bias"], hidden, weights["second"]).relu_()
    shares = torch.addmm(weights["last_bias"], hidden, weights["last"], alpha=0.2, beta=0.2)
    constant, shares = shares.split([1, moves.shape[1]], dim=1)
    return constant[:, 0] + (shares * inputs[:, : moves.shape[1]]).sum(dim=1)


def estimate(weights: Weights, clues: Clues) -> np.ndarray:
    if not weights:
        return clues.baseline
    tensors = {name: torch.tensor(values) for name, values in weights.items()}
    moves, circumstances = torch.from_numpy(clues.moves), torch.from_numpy(clues.circumstances)
    batches = zip(moves.split(1024), circumstances.split(1024), strict=True)
    return clues.baseline + torch.cat([correction(tensors, *batch) for batch in batches]).numpy()


def fit_corrector(training: Examples, checks: Examples, seed: int) -> Weights:
    """Minimise absolute error. Keep the weights that do best on the checks, or none at all."""
    clues, truth = training
    best: Weights = {}
    if len(truth) < LEAST_BATCH or not len(checks[1]):
        return best
    least_error = _error(best, checks)
    moves, circumstances = torch.from_numpy(clues.moves), torch.from_numpy(clues.circumstances)
    target = torch.from_numpy(truth - clues.baseline)
    generator = torch.Generator().manual_seed(seed)
    weights = _initial_weights(moves.shape[1], circumstances.shape[1], generator)
    optimiser = torch.optim.AdamW(weights.values(), weight_decay=WEIGHT_DECAY, fused=True)
    order = torch.cat([torch.randperm(len(truth), generator=generator) for _ in range(EPOCHS)])
    batches = order.split(min(MOST_BATCH, max(LEAST_BATCH, len(truth) // STEPS_IN_EPOCH)))
    for step, rows in enumerate(batches, start=1):
        done = step / len(batches)
        optimiser.param_groups[0]["lr"] = LEARNING_RATE * min(done / 0.05, 1.01 - done)
        optimiser.zero_grad()
        guess = correction(weights, moves.index_select(0, rows), circumstances.index_select(0, rows))
        l1_loss(guess, target[rows]).backward()
        optimiser.step()
        if (len(batches) - step) % math.ceil(len(batches) / CHECKS) == 0:
            current = {name: values.detach().numpy().copy() for name, values in weights.items()}
            if (error := _error(current, checks)) < least_error:
                best, least_error = current, error
    return best


def _error(weights: Weights, examples: Examples) -> float:
    clues, truth = examples
    return np.abs(estimate(weights, clues) - truth).sum()


def _initial_weights(moves: int, circumstances: int, random: torch.Generator) -> dict[str, Tensor]:
    """The last layer is 0, so that the network starts by correcting nothing."""
    inputs = 2 * moves + circumstances
    weights = {
        "first": torch.randn(inputs, WIDTH, generator=random) / math.sqrt(3 * inputs),
        "first_bias": torch.zeros(WIDTH),
        "second": torch.randn(WIDTH, WIDTH, generator=random) / math.sqrt(3 * WIDTH),
        "second_bias": torch.zeros(WIDTH),
        "last": torch.zeros(WIDTH, 1 + moves),
        "last_bias": torch.zeros(1 + moves),
    }
    return {name: values.requires_grad_() for name, values in weights.items()}
