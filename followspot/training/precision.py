"""The precision that a recipe runs in on this machine."""

from typing import Any

from lightning.pytorch.accelerators import CUDAAccelerator, MPSAccelerator
from lightning.pytorch.utilities import rank_zero_info

from followspot.engine.pytorch import cpu_has_bf16


def usable_precision(precision: Any, accelerator: Any) -> Any:
    has_gpu = CUDAAccelerator.is_available() or MPSAccelerator.is_available()
    on_cpu = accelerator == "cpu" or (accelerator == "auto" and not has_gpu)
    if str(precision).startswith("bf16") and on_cpu and not cpu_has_bf16():
        rank_zero_info("This CPU has no bf16 instructions, so the run is in fp32.")
        return "32-true"
    return precision
