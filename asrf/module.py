"""Training ASRF with the paper's recipe."""

from dataclasses import replace
from pathlib import Path

import torch
from lightning.pytorch.utilities.types import OptimizerLRScheduler
from torch import Tensor

from asrf.losses import POSITIVE_RADIUS, balanced_logistic_loss
from asrf.network import AsrfNetwork
from asrf.siamese_module import SiameseModule


class AsrfModule(SiameseModule):
    """ASRF as published; with both switches off, SiamFC.

    Args:
        srfb: Use the Selective Receptive Field Block.
        msrf: Use the four branches of the Multi-Scale Receptive Field module.
        learning_rate: The first epoch's; it falls geometrically.
        final_learning_rate: The last epoch's.
        bias_rate_factor: Biases and BatchNorm learn this many times as fast.
        search_size: The side of the search crop in training: 127 and a multiple of 16.
        freeze_statistics_at: The share of training after which BatchNorm works as in tracking.
        initial_weights: A weights file or checkpoint to start from.
        residual: Not in the paper: SRFB adds to the features, and starts by adding nothing.
        shared_selection: Not in the paper: the search crop takes the exemplar's selection.
        wide_exemplar: Not in the paper: SRFB sees the exemplar's surroundings, not padding.
    """

    network: AsrfNetwork

    def __init__(
        self,
        srfb: bool = True,
        msrf: bool = True,
        learning_rate: float = 1e-2,
        final_learning_rate: float = 1e-5,
        momentum: float = 0.9,
        weight_decay: float = 5e-4,
        bias_rate_factor: float = 1,
        search_size: int = 255,
        freeze_statistics_at: float = 1.0,
        initial_weights: Path | None = None,
        residual: bool = False,
        shared_selection: bool = False,
        wide_exemplar: bool = False,
    ) -> None:
        network = AsrfNetwork(srfb, msrf, residual, shared_selection, wide_exemplar)
        super().__init__(network, initial_weights)
        self.geometry = replace(self.geometry, search_size=search_size)
        self.network.to(memory_format=torch.channels_last)
        self.learning_rate, self.final_learning_rate = learning_rate, final_learning_rate
        self.freeze_statistics_at, self.bias_rate_factor = freeze_statistics_at, bias_rate_factor
        self.momentum, self.weight_decay = momentum, weight_decay

    def labels(self, box: Tensor) -> Tensor:
        """(B, 4) boxes in the search crop to the (B, S, S) cells that count as the target."""
        stride = self.geometry.stride
        shift = box[:, :2] + box[:, 2:] / 2 - self.geometry.search_size / 2
        reach = (self.geometry.search_size - self.geometry.context_size) // (2 * stride)
        cells = torch.arange(-reach, reach + 1, device=box.device)
        across, down = (cells - (shift / stride).round()[..., None]).unbind(1)
        return torch.hypot(across[:, None], down[..., None]) * stride <= POSITIVE_RADIUS

    def training_step(self, batch: dict[str, Tensor], index: int) -> Tensor:
        logits = self.network(batch["exemplar"], batch["search"])
        positive = self.labels(batch["box"]) & batch["present"][:, None, None]
        losses = balanced_logistic_loss(logits, positive)
        loss = losses.mean()  # equation 15
        self.log_branches(losses)
        fused = logits.detach().mean(1, keepdim=True)  # comparable with and without MSRF
        self.log_parts({"fused_loss": balanced_logistic_loss(fused, positive)[0]})
        self.log_step(loss, batch["search"], logits.mean(1))
        return loss

    def configure_optimizers(self) -> OptimizerLRScheduler:
        fast = {p for p in self.parameters() if p.ndim == 1 and self.bias_rate_factor != 1}
        groups: list[dict] = [{"params": [p for p in self.parameters() if p not in fast]}]
        if fast:
            rate = self.learning_rate * self.bias_rate_factor
            groups.append({"params": [p for p in self.parameters() if p in fast], "lr": rate})
        optimizer = torch.optim.SGD(
            groups, self.learning_rate, self.momentum, weight_decay=self.weight_decay
        )
        steps = max(1, (self.trainer.max_epochs or 1) - 1)
        decay = (self.final_learning_rate / self.learning_rate) ** (1 / steps)
        return [optimizer], [torch.optim.lr_scheduler.ExponentialLR(optimizer, decay)]
