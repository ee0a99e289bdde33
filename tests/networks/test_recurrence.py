"""The recurrence against a plain transcription of the paper's equations 14 to 24."""

import pytest
import torch

from ml.networks.recurrence import PeepholeLstm, Run
from ml.networks.time_gate import TimeGate


def plain_time_gate(gate, t):
    tau = gate.log_period.exp()
    s, r_on = gate.shift_in_periods * tau, gate.open_logit.sigmoid()
    alpha = gate.leak if gate.training else 0
    phi = ((t - s) % tau) / tau  # (19)
    closing = torch.where(phi < r_on, 2 - 2 * phi / r_on, alpha * phi)
    return torch.where(phi < r_on / 2, 2 * phi / r_on, closing)  # (20)


def plain_layer(layer, inputs, times):
    w_xc, w_xi, w_xf, w_xo = layer.input_weight.t().chunk(4, dim=1)
    w_hc, w_hi, w_hf, w_ho = layer.hidden_weight.t().chunk(4, dim=1)
    w_ci, w_cf, w_co = layer.peepholes
    b_c, b_i, b_f, b_o = layer.bias.chunk(4)
    h = c = inputs.new_zeros(inputs.shape[1], layer.units)
    outputs = []
    for x, t in zip(inputs, times, strict=True):
        i = torch.sigmoid(x @ w_xi + h @ w_hi + w_ci * c + b_i)  # (14)
        f = torch.sigmoid(x @ w_xf + h @ w_hf + w_cf * c + b_f)  # (15)
        o = torch.sigmoid(x @ w_xo + h @ w_ho + w_co * c + b_o)  # (17)
        c_star = f * c + i * torch.tanh(x @ w_xc + h @ w_hc + b_c)  # (16), (21)
        h_star = o * torch.tanh(c_star)  # (18), (23)
        k = plain_time_gate(layer.time_gate, t[:, None]) if layer.time_gate else 1
        c = k * c_star + (1 - k) * c  # (22)
        h = k * h_star + (1 - k) * h  # (24)
        outputs.append(h)
    return torch.stack(outputs)


def errors(units, phased, dtype, product_dtype):
    """Relative errors of the outputs and of every gradient, over blocks that shed stays."""
    torch.manual_seed(0)
    gate = TimeGate(units, (0.5, 20), open_ratio=0.4, leak=0.1) if phased else None
    layer = PeepholeLstm(units + 3, units, gate).to(dtype)
    inputs = torch.randn(12, 5, units + 3, dtype=dtype, requires_grad=True)
    times = torch.rand(12, 5, dtype=dtype).cumsum(0) - 1  # some come before a gate's shift
    blocks = [(slice(0, 5), slice(5)), (slice(5, 11), slice(3)), (slice(11, 12), slice(1))]

    run, whole = Run(layer, 5, product_dtype), plain_layer(layer, inputs, times)
    fast = torch.cat([run.advance(inputs[each], times[each]).flatten() for each in blocks])
    plain = torch.cat([whole[each].flatten() for each in blocks])
    weights, wrt = torch.randn_like(plain), [inputs, *layer.parameters()]
    results = [(each, *torch.autograd.grad(each @ weights, wrt)) for each in (fast, plain)]
    return [((a - b).norm() / b.norm()).item() for a, b in zip(*results, strict=True)]


@pytest.mark.parametrize("phased", [False, True])
@pytest.mark.parametrize(
    ("units", "dtype", "product_dtype", "tolerance"),
    [
        (7, torch.float64, torch.float64, 1e-12),
        (7, torch.float32, torch.float32, 1e-5),
        (130, torch.float32, torch.float32, 1e-5),  # wide enough for oneDNN
        (7, torch.float32, torch.bfloat16, 3e-2),
        (130, torch.float32, torch.bfloat16, 3e-2),
    ],
)
def test_outputs_and_gradients_match_the_equations(units, phased, dtype, product_dtype, tolerance):
    found = errors(units, phased, dtype, product_dtype)
    assert len(found) == (9 if phased else 6)
    assert all(error < tolerance for error in found), found


def test_the_gate_leaks_only_in_training_and_stays_between_0_and_1():
    torch.manual_seed(0)
    gate = TimeGate(50, (1, 48), open_ratio=0.05, leak=0.001)
    times = torch.linspace(-96, 96, 2000)[:, None]
    leaky, shut = gate(times), gate.eval()(times)
    assert leaky.min() >= 0 and leaky.max() <= 1
    assert (leaky > 0).float().mean() > 0.999
    assert (shut > 0).float().mean() == pytest.approx(0.05, abs=0.005)
    assert torch.allclose(shut, plain_time_gate(gate, times[..., None]), atol=1e-3)
