"""Optimisers, and their learning rates over a run."""

import math
from collections.abc import Iterable

from lightning.pytorch.utilities.types import OptimizerLRScheduler
from timm.optim import Muon
from torch import Tensor
from torch.optim import Optimizer
from torch.optim.lr_scheduler import LambdaLR

WARMUP = 0.02


def with_warm_cosine(optimizer: Optimizer, steps: float) -> OptimizerLRScheduler:
    def factor(step: int) -> float:
        return min(1, (step + 1) / (WARMUP * steps)) * (1 + math.cos(math.pi * step / steps)) / 2

    schedule = LambdaLR(optimizer, factor)
    return {"optimizer": optimizer, "lr_scheduler": {"scheduler": schedule, "interval": "step"}}


def muon(parameters: Iterable[Tensor], rate: float, weight_decay: float = 0.02) -> Optimizer:
    """Muon for matrices, and Adam for the rest. It needs far fewer steps than SGD."""
    learning = [parameter for parameter in parameters if parameter.requires_grad]
    return Muon(learning, rate, weight_decay, momentum=0.9, nesterov=True, adjust_lr_fn="original")
