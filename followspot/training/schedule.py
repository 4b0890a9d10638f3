"""Learning-rate schedules."""

import math

from lightning.pytorch.utilities.types import OptimizerLRScheduler
from torch.optim import Optimizer
from torch.optim.lr_scheduler import LambdaLR

WARMUP = 0.02


def with_warm_cosine(optimizer: Optimizer, steps: float) -> OptimizerLRScheduler:
    def factor(step: int) -> float:
        return min(1, (step + 1) / (WARMUP * steps)) * (1 + math.cos(math.pi * step / steps)) / 2

    schedule = LambdaLR(optimizer, factor)
    return {"optimizer": optimizer, "lr_scheduler": {"scheduler": schedule, "interval": "step"}}
