"""Matrix products for the recurrence, by the quickest route that the device has."""

import torch
from torch import Tensor

# Below this many weights a product is too brief to repay oneDNN's set-up or a cast to bfloat16.
LARGE = 50_000

_ONEDNN = torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability() in {
    "AVX2",
    "AVX512",
}


def has_bfloat16(device: torch.device) -> bool:
    """Whether the device multiplies bfloat16 in hardware. Emulating it is slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


class Product:
    """`rows @ weight.T` in `dtype`, outside autograd.

    Torch's own float32 product rearranges the weight at every call and leaves AVX-512 unused on
    AMD processors. oneDNN, which torch ships, does neither.
    """

    def __init__(self, weight: Tensor, dtype: torch.dtype, usual_rows: int | None = None) -> None:
        """With `usual_rows`, the weight is laid out once for many products of about that size."""
        self.dtype = dtype
        self.weight = weight.detach().to(dtype)
        self.by_onednn = (
            _ONEDNN and weight.is_cpu and dtype != torch.float64 and weight.numel() >= LARGE
        )
        if not self.by_onednn:
            self.weight = self.weight.t()
        elif usual_rows:
            self.weight = torch.ops.mkldnn._reorder_linear_weight(
                self.weight.contiguous(), usual_rows
            )

    def __call__(self, rows: Tensor) -> Tensor:
        if self.by_onednn:
            return torch.ops.mkldnn._linear_pointwise(rows, self.weight, None, "none", [], "")
        return rows @ self.weight
