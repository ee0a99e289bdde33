"""Training on each device that there is. On a GPU machine with only torch, numpy and pytest:

pytest --noconftest tests/networks/test_devices.py
"""

import numpy as np
import pytest
import torch

from ml.networks.contract import Examples
from ml.networks.event_examples import EventExamples
from ml.networks.event_network import Architecture, EventNetwork, Rhythm
from ml.networks.hourly import PriorKnowledgeBiLstm
from ml.networks.training import Schedule, fit_network, network_logits

STAYS = 64
LABELS = (np.arange(STAYS) % 2).astype(np.float32)
needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")


def hourly(device):
    values = np.random.default_rng(0).standard_normal((STAYS, 6, 3), np.float32)
    arrays = [values + 2 * LABELS[:, None, None], values > 0, values[:, 0]]
    return PriorKnowledgeBiLstm(3, 3, 8, 0.1, True, True), Examples(arrays, device)


def events(device):
    rng = np.random.default_rng(0)
    lengths = rng.integers(5, 40, STAYS)
    words = np.repeat(LABELS.astype(np.int64), lengths)
    numbers = rng.standard_normal((len(words), 2), np.float32)
    hours = np.concatenate([np.linspace(0, 48, each, dtype=np.float32) for each in lengths])
    no_descriptors = np.zeros((STAYS, 0), np.float32)
    offsets = np.r_[0, lengths.cumsum()]
    network = EventNetwork(np.eye(2, dtype=np.float32), 2, 0, Architecture(hidden=8), Rhythm())
    return network, EventExamples(offsets, words, numbers, hours, no_descriptors, device)


@pytest.mark.parametrize("make", [hourly, events])
@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=needs_gpu)])
def test_a_network_learns_on_the_device_and_scores_the_same_on_a_cpu(make, device):
    torch.manual_seed(0)
    network, examples = make(torch.device(device))
    data = examples, LABELS[:, None]
    fit_network(network, data, data, Schedule(epochs=6, batch_size=16, learning_rate=0.03), seed=0)
    logits = network_logits(network, examples)
    assert ((logits > 0) == LABELS).mean() > 0.9

    fresh, on_cpu = make(torch.device("cpu"))
    fresh.load_state_dict(network.state_dict())
    np.testing.assert_allclose(network_logits(fresh, on_cpu), logits, atol=0.02)
