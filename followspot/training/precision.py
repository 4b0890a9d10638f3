"""The precision that a recipe runs in on this machine."""

from typing import Any

import torch
from lightning.pytorch.accelerators import CUDAAccelerator, MPSAccelerator
from lightning.pytorch.utilities import rank_zero_info


def usable_precision(precision: Any, accelerator: Any) -> Any:
    """A CPU without bf16 instructions emulates them, which is far slower than fp32."""
    has_gpu = CUDAAccelerator.is_available() or MPSAccelerator.is_available()
    on_cpu = accelerator == "cpu" or (accelerator == "auto" and not has_gpu)
    if str(precision).startswith("bf16") and on_cpu and not torch.cpu._is_avx512_bf16_supported():
        rank_zero_info("This CPU has no bf16 instructions, so the run is in fp32.")
        return "32-true"
    return precision
