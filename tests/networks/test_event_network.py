"""The event network over ragged batches."""

from dataclasses import replace

import numpy as np
import pytest
import torch

from ml.networks.event_examples import EventExamples
from ml.networks.event_network import Architecture, EventNetwork, Rhythm
from ml.networks.training import network_logits

LENGTHS = np.array([0, 1, 15, 16, 17, 70, 3, 0, 33, 48, 5])
EVERYONE = np.arange(len(LENGTHS))
PLAIN = Architecture(hidden=6, layers=2, event_width=0, pooling=False, dropout=0)
POOLED = Architecture(hidden=6, event_width=5, dropout=0)

each_network = pytest.mark.parametrize(
    ("architecture", "rhythm"),
    [(PLAIN, None), (PLAIN, Rhythm()), (POOLED, None), (POOLED, Rhythm())],
)


def examples_of(lengths, device="cpu"):
    rng, count = np.random.default_rng(0), lengths.sum()
    return EventExamples(
        np.concatenate([[0], np.cumsum(lengths)]),
        rng.integers(7, size=count, dtype=np.int32),
        rng.standard_normal((count, 3), dtype=np.float32),
        48 * rng.random(count, dtype=np.float32),
        rng.standard_normal((len(lengths), 2), dtype=np.float32),
        torch.device(device),
    )


def network_of(architecture, rhythm):
    torch.manual_seed(0)
    return EventNetwork(torch.randn(7, 4).numpy(), 3, 2, architecture, rhythm)


def logits_and_gradient(network, examples, size):
    logits = torch.empty(len(examples))
    for positions, inputs in examples.batches(EVERYONE, size):
        logits[positions] = network(*inputs)
    gradients = torch.autograd.grad(logits.square().sum(), list(network.parameters()))
    return logits.detach(), torch.cat([each.flatten() for each in gradients])


@each_network
def test_padding_and_company_change_no_logit_and_no_gradient(architecture, rhythm):
    network, examples = network_of(architecture, rhythm), examples_of(LENGTHS)
    alone = logits_and_gradient(network, examples, 1)
    torch.testing.assert_close(logits_and_gradient(network, examples, 64), alone)


@each_network
def test_stays_without_events_get_a_logit(architecture, rhythm):
    logits = network_logits(network_of(architecture, rhythm), examples_of(np.zeros(3, int)))
    assert np.isfinite(logits).all()
    assert len(set(logits)) == 3  # their descriptors still count


def test_scoring_is_in_float32_whatever_the_training_precision():
    exact, rounded = (
        network_of(replace(POOLED, precision=each), Rhythm()) for each in ("float32", "bfloat16")
    )
    examples = examples_of(LENGTHS)
    _, inputs = next(examples.batches(EVERYONE, 64))
    assert 0 < (exact(*inputs) - rounded(*inputs)).abs().max() < 0.01
    assert (network_logits(exact, examples) == network_logits(rounded, examples)).all()


def test_an_epoch_holds_each_stay_as_often_as_asked_with_little_padding():
    lengths = np.random.default_rng(0).integers(100, size=400)
    stays = np.concatenate([np.arange(400), [7, 7]])
    batches = list(examples_of(lengths).batches(stays, 16, np.random.default_rng(0)))
    assert sorted(torch.cat([positions for positions, _ in batches]).tolist()) == sorted(stays)
    assert sum(inputs[0].numel() for _, inputs in batches) < 1.35 * lengths.sum()
