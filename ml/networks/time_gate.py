"""The Phased LSTM's time gate: equations 19 and 20 of Shi and Zheng (2021)."""

import math
from typing import Any

import torch
from torch import Tensor, nn


class TimeGate(nn.Module):
    """Each unit opens for a learned share of a learned period, at a learned shift."""

    def __init__(
        self, units: int, periods: tuple[float, float], open_ratio: float, leak: float
    ) -> None:
        super().__init__()
        # Stored so that no update can make a period negative or take a ratio out of (0, 1).
        self.log_period = nn.Parameter(torch.empty(units).uniform_(*map(math.log, periods)))
        self.shift_in_periods = nn.Parameter(torch.rand(units))
        self.open_logit = nn.Parameter(torch.full((units,), open_ratio).logit())
        self.leak = leak

    def forward(self, times: Tensor) -> Tensor:
        """[step, stay] -> how far each gate is open, [step, stay, unit]."""
        return _Openness.apply(
            times,
            torch.exp(-self.log_period),
            self.shift_in_periods,
            2 / self.open_logit.sigmoid(),
            # The leak is there to carry gradients through a closed gate.
            self.leak if self.training else 0.0,
        )


class _Openness(torch.autograd.Function):
    """Arithmetic masks stand in for `where`, which is ten times as slow on a CPU."""

    @staticmethod
    def forward(ctx: Any, *arguments: Any) -> Tensor:
        times, frequency, shift, steepness, ctx.leak = arguments
        phase = (times[..., None] * frequency).sub_(shift)
        whole = phase.floor()
        phase -= whole  # a true modulo: `fmod` is negative before the shift
        one = phase.new_ones(())
        ramp = torch.addcmul(one, phase, steepness, value=-1)  # from 1 to -1 while open
        ctx.save_for_backward(times, steepness, ramp)
        leaked = phase.mul_(torch.le(ramp, -1, out=whole))
        openness = torch.sub(one, torch.abs(ramp, out=whole), out=whole).relu_()
        return openness.add_(leaked, alpha=ctx.leak)

    @staticmethod
    def backward(ctx: Any, *gradients: Any) -> tuple[Tensor | None, ...]:
        times, steepness, ramp = ctx.saved_tensors
        d_openness, ramp = gradients[0].flatten(0, 1), ramp.flatten(0, 1)
        # The sums over events, plain and weighted by time, are one product.
        weights = torch.stack([torch.ones_like(times), times]).flatten(1)
        d_open = torch.ops.aten.threshold_backward(d_openness, ramp, -1)
        d_sloped = ramp.sign().mul_(d_open)
        sloped = weights @ d_sloped
        d_phase = steepness * sloped + ctx.leak * (weights @ d_open.sub_(d_openness)).neg_()
        d_steepness = (sloped[0] - d_sloped.mul_(ramp).sum(0)) / steepness
        return None, d_phase[1], -d_phase[0], d_steepness, None
