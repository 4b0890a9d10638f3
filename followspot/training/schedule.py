"""Optimisers, and their learning rates over a run."""

import math
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any
from unittest.mock import patch

import torch
from lightning.pytorch.utilities.types import OptimizerLRScheduler
from timm.optim.muon import Muon, zeropower_via_newtonschulz
from torch import Tensor
from torch.optim import Optimizer
from torch.optim.lr_scheduler import LambdaLR

from followspot.engine.pytorch import cpu_has_bf16

WARMUP = 0.02


def with_warm_cosine(optimizer: Optimizer, steps: float) -> OptimizerLRScheduler:
    def factor(step: int) -> float:
        return min(1, (step + 1) / (WARMUP * steps)) * (1 + math.cos(math.pi * step / steps)) / 2

    schedule = LambdaLR(optimizer, factor)
    return {"optimizer": optimizer, "lr_scheduler": {"scheduler": schedule, "interval": "step"}}


class PortableMuon(Muon):
    """timm's works in bf16, with no option, which takes 50 times as long on a CPU that lacks it."""

    def step(self, closure: Callable[[], Any] | None = None) -> Any:
        if not self.param_groups[0]["params"][0].is_cpu or cpu_has_bf16():
            return super().step(closure)
        in_fp32 = partial(zeropower_via_newtonschulz, dtype=torch.float32)
        with patch("timm.optim.muon.zeropower_via_newtonschulz", in_fp32):
            return super().step(closure)


def muon(parameters: Iterable[Tensor], rate: float, weight_decay: float = 0.02) -> Optimizer:
    """Muon for matrices, and Adam for the rest. It needs far fewer steps than SGD."""
    learning = [parameter for parameter in parameters if parameter.requires_grad]
    return PortableMuon(
        learning, rate, weight_decay, momentum=0.9, nesterov=True, adjust_lr_fn="original"
    )
