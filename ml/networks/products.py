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
    """`rows @ weight.T` in `dtype`, outside autograd, laid out for about `usual_rows` at a time.

    Torch's own float32 product rearranges the weight at every call and leaves AVX-512 unused on
    AMD processors. oneDNN, which torch ships, does neither.
    """

    def __init__(self, weight: Tensor, dtype: torch.dtype, usual_rows: int) -> None:
        self.dtype = dtype
        self.weight = weight.detach().to(dtype).contiguous()
        self.by_onednn = (
            _ONEDNN
            and weight.is_cpu
            and weight.numel() >= LARGE
            and (
                dtype == torch.float32 or (dtype == torch.bfloat16 and has_bfloat16(weight.device))
            )
        )
        if self.by_onednn:
            self.weight = torch.ops.mkldnn._reorder_linear_weight(self.weight, usual_rows)

    def __call__(self, rows: Tensor) -> Tensor:
        return self._linear(rows, self.weight)

    def weight_gradient(self, rows: Tensor, d_results: Tensor) -> Tensor:
        return self._linear(rows.t(), d_results.t()).t()

    def _linear(self, rows: Tensor, weight: Tensor) -> Tensor:
        if self.by_onednn:
            return torch.ops.mkldnn._linear_pointwise(rows, weight, None, "none", [], "")
        return torch.nn.functional.linear(rows, weight)
