"""What the LightningModules of both Siamese networks share."""

import json
from pathlib import Path

import torch
from torch import Tensor

from asrf.box_head import BoxHeadNetwork
from asrf.msrf import MSRF
from asrf.network import AsrfNetwork
from asrf.selection import FIELDS, first_sightings, mean_selection, selection_by_channel
from asrf.srfb import SRFB
from followspot.storage import write_text
from followspot.training import media
from followspot.training.module import TrackerModule


class SiameseModule(TrackerModule):
    """Validation runs `training_step` on fixed pairs too, for the loss and its parts."""

    network: AsrfNetwork | BoxHeadNetwork
    freeze_statistics_at: float
    last_maps: tuple[Tensor, Tensor] | None = None

    def training_step(self, batch: dict[str, Tensor], index: int) -> Tensor:
        raise NotImplementedError

    def on_train_batch_start(self, batch: dict[str, Tensor], index: int) -> None:
        """Each kind of crop has its own batch statistics in training, but not in tracking."""
        steps = self.trainer.estimated_stepping_batches
        self.network.train(self.global_step < self.freeze_statistics_at * steps)

    def log_parts(self, parts: dict[str, Tensor]) -> None:
        stage = "train" if self.training else "val"
        self.log_dict({f"{stage}/{name}": value for name, value in parts.items()})

    def log_branches(self, losses: Tensor) -> None:
        assert isinstance(self.network.msrf, MSRF)
        self.log_parts(self.network.msrf.named(losses, "loss_"))

    def log_step(self, loss: Tensor, search: Tensor, logits: Tensor) -> None:
        """`logits` (B, S, S) are the maps of the `search` crops, pictured once an epoch."""
        if self.training:
            self.log("train/loss", loss, prog_bar=True)
            self.last_maps = search, logits.detach()

    def on_train_epoch_end(self) -> None:
        if self.last_maps and (logger := media.wandb_logger(self.trainer)):
            search, logits = self.last_maps
            scores = logits.float().sigmoid()
            media.log_score_maps(logger, search.cpu().numpy(), scores.cpu().numpy())

    def on_validation_epoch_end(self) -> None:
        super().on_validation_epoch_end()
        losses = [
            self.training_step({key: value.to(self.device) for key, value in batch.items()}, 0)
            for batch in self.videos.validation_pairs(self.geometry)
        ]
        if losses:
            self.log("val/loss", torch.stack(losses).mean())
        if isinstance(getattr(self.network, "srfb", None), SRFB):
            self._log_selection()

    def _log_selection(self) -> None:
        weights = selection_by_channel(self.network, first_sightings(self.videos.val_sequences))
        self.log_dict(mean_selection(weights))
        if self.trainer.is_global_zero and self.trainer.state.fn == "fit":
            content = {"srfb/by_channel": dict(zip(FIELDS, weights.round(3).tolist(), strict=True))}
            write_text(Path(self.trainer.default_root_dir, "selection.json"), json.dumps(content))
