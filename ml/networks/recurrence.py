"""The LSTM with peepholes and an optional time gate: equations 14 to 24 of Shi and Zheng (2021).

It runs a block of steps at a time, with its own backward pass. A step then costs one matrix
product in each direction, and the weights' and inputs' gradients one each for the whole block.
"""

from typing import Any

import torch
from torch import Tensor, nn

from ml.networks.products import Product
from ml.networks.time_gate import TimeGate

# Weights hold the gates in this order: candidate, input, forget, output.
GATES = 4

_sigmoid_backward = torch.ops.aten.sigmoid_backward.grad_input
_tanh_backward = torch.ops.aten.tanh_backward.grad_input


class PeepholeLstm(nn.Module):
    """One layer's parameters. With a time gate it is a Phased LSTM."""

    def __init__(self, inputs: int, units: int, time_gate: TimeGate | None = None) -> None:
        super().__init__()
        self.units = units
        self.input_weight = _uniform(inputs**-0.5, GATES * units, inputs)
        self.hidden_weight = _uniform(units**-0.5, GATES * units, units)
        self.peepholes = _uniform(units**-0.5, GATES - 1, units)
        bias = torch.zeros(GATES, units)
        bias[2] = torch.linspace(1, 5, units)  # memories that start at 4 to 150 steps long
        self.bias = nn.Parameter(bias.flatten())
        self.time_gate = time_gate


class Run:
    """One layer's way through one batch, from a zero state. Products are taken in `dtype`."""

    def __init__(self, layer: PeepholeLstm, stays: int, dtype: torch.dtype) -> None:
        self.layer = layer
        self.hidden = self.cell = layer.bias.new_zeros(stays, layer.units)
        self.weight = torch.cat([layer.hidden_weight, layer.input_weight, layer.bias[:, None]], 1)
        # tanh(z) is 2 sigmoid(2z) - 1, and torch's sigmoid is several times as quick as its tanh.
        doubled = self.weight.detach().clone()
        doubled[: layer.units] *= 2
        weights = doubled, layer.hidden_weight.t(), layer.input_weight.t()
        self.products = [Product(weight, dtype, stays) for weight in weights]

    def advance(self, inputs: Tensor, times: Tensor) -> Tensor:
        """[step, stay, input] -> [step, stay, unit]. The last stays may drop out between calls."""
        layer, stays = self.layer, inputs.shape[1]
        openness = layer.time_gate(times) if layer.time_gate else None
        state = self.hidden[:stays], self.cell[:stays]
        outputs, self.hidden, self.cell = _Block.apply(
            inputs, openness, *state, self.weight, layer.peepholes, self.products
        )
        return outputs


class _Block(torch.autograd.Function):
    """The letters are the paper's. `d_` marks the loss's gradient with respect to a value."""

    @staticmethod
    def forward(ctx: Any, *arguments: Any) -> tuple[Tensor, Tensor, Tensor]:
        x, k, h, c, _weight, peepholes, products = arguments
        to_gates, (steps, stays, inputs), units = products[0], x.shape, h.shape[1]
        sources = x.new_ones(steps, stays, units + inputs + 1, dtype=to_gates.dtype)  # h, x, 1
        sources[..., units:-1] = x
        peepholes = peepholes[:, None].repeat(1, stays, 1)
        minus_one = h.new_full((), -1)
        outputs, saved = [], []
        for source, source_h, k_t in zip(
            sources, sources[..., :units], _steps(k, steps), strict=True
        ):
            source_h.copy_(h)
            z = to_gates(source).view(stays, GATES, units).transpose(0, 1)
            gates = h.new_empty(GATES, stays, units).copy_(z)
            gates[1:].addcmul_(peepholes, c)
            g, i, f, o = gates.sigmoid_().unbind()  # (14), (15), (17)
            torch.add(minus_one, g, alpha=2, out=g)
            c_star = (f * c).addcmul_(i, g)  # (16), (21)
            tanh_c = (c_star + c_star).sigmoid_()
            torch.add(minus_one, tanh_c, alpha=2, out=tanh_c)
            h_star = o * tanh_c  # (18), (23)
            saved.append((g, i, f, o, c, tanh_c, c_star, h_star))
            if k_t is None:
                c, h = c_star, h_star
            else:
                c = torch.addcmul(c, k_t, c_star.sub_(c))  # (22)
                h = torch.addcmul(h, k_t, h_star.sub_(h))  # (24)
            outputs.append(h)
        ctx.save_for_backward(sources, k, peepholes, *(each for step in saved for each in step))
        ctx.products = products
        return torch.stack(outputs), h, c

    @staticmethod
    def backward(ctx: Any, *gradients: Any) -> tuple[Tensor | None, ...]:
        d_outputs, d_h, d_c = gradients
        sources, k, peepholes, *flat = ctx.saved_tensors
        to_gates, to_hidden, to_input = ctx.products
        steps, stays, units = d_outputs.shape
        d_z = sources.new_empty(steps, stays, GATES, units)
        d_k = None if k is None else torch.empty_like(k)
        d_gates, d_peepholes = d_h.new_empty(GATES, stays, units), torch.zeros_like(peepholes)
        (d_g, d_i, d_f, d_o), d_peeping, (w_ci, w_cf, w_co) = d_gates, d_gates[1:], peepholes
        by_step = zip(
            d_outputs, d_z.transpose(1, 2), d_z.flatten(2), _steps(k, steps), _steps(d_k, steps),
            strict=True,
        )  # fmt: skip
        for d_output, d_z_by_gate, d_z_by_stay, k_t, d_k_t in reversed(list(by_step)):
            g, i, f, o, c, tanh_c, c_change, h_change = flat[-8:]
            del flat[-8:]
            d_h = d_h + d_output
            d_h_star, d_c_star = d_h, d_c
            if k_t is not None:
                torch.mul(d_h, h_change, out=d_k_t).addcmul_(d_c, c_change)
                d_h_star, d_c_star = d_h * k_t, d_c * k_t
                d_h, d_c = d_h.sub_(d_h_star), d_c - d_c_star
            through_h = d_h_star * o
            d_c_star = _tanh_backward(through_h, tanh_c, grad_input=through_h).add_(d_c_star)
            _tanh_backward(d_c_star * i, g, grad_input=d_g)
            _sigmoid_backward(d_c_star * g, i, grad_input=d_i)
            _sigmoid_backward(d_c_star * c, f, grad_input=d_f)
            _sigmoid_backward(d_h_star * tanh_c, o, grad_input=d_o)
            d_peepholes.addcmul_(d_peeping, c)
            d_z_by_gate.copy_(d_gates)
            d_c = d_c_star * f if k_t is None else d_c.addcmul_(d_c_star, f)
            d_c.addcmul_(d_i, w_ci).addcmul_(d_f, w_cf).addcmul_(d_o, w_co)
            d_h = to_hidden(d_z_by_stay) if k_t is None else d_h.add_(to_hidden(d_z_by_stay))

        d_z = d_z.view(steps * stays, -1)
        d_x = to_input(d_z).view(steps, stays, -1) if ctx.needs_input_grad[0] else None
        d_weight = to_gates.weight_gradient(sources.flatten(0, 1), d_z)
        return d_x, d_k, d_h, d_c, d_weight, d_peepholes.sum(1), None


def _steps(tensor: Tensor | None, count: int) -> tuple[Tensor | None, ...]:
    return (None,) * count if tensor is None else tensor.unbind()


def _uniform(bound: float, *shape: int) -> nn.Parameter:
    return nn.Parameter(torch.empty(shape).uniform_(-bound, bound))
