"""What the LightningModules of both Siamese networks share."""

from torch import Tensor

from asrf.box_head import BoxHeadNetwork
from asrf.msrf import MSRF
from asrf.network import AsrfNetwork
from asrf.selection import selection_by_size
from followspot.training import media
from followspot.training.module import TrackerModule


class SiameseModule(TrackerModule):
    network: AsrfNetwork | BoxHeadNetwork
    freeze_statistics_at: float
    last_maps: tuple[Tensor, Tensor] | None = None

    def on_train_batch_start(self, batch: dict[str, Tensor], index: int) -> None:
        """Each kind of crop has its own batch statistics in training, but not in tracking."""
        steps = self.trainer.estimated_stepping_batches
        self.network.train(self.global_step < self.freeze_statistics_at * steps)

    def log_branches(self, losses: Tensor) -> None:
        assert isinstance(self.network.msrf, MSRF)
        self.log_dict(self.network.msrf.named(losses, "train/loss_"))

    def log_step(self, loss: Tensor, search: Tensor, logits: Tensor) -> None:
        """`logits` (B, S, S) are the maps of the `search` crops, pictured once an epoch."""
        self.log("train/loss", loss, prog_bar=True)
        self.last_maps = search, logits.detach()

    def on_train_epoch_end(self) -> None:
        if self.last_maps and (logger := media.wandb_logger(self.trainer)):
            search, logits = self.last_maps
            scores = logits.float().sigmoid()
            media.log_score_maps(logger, search.cpu().numpy(), scores.cpu().numpy())

    def on_validation_epoch_end(self) -> None:
        super().on_validation_epoch_end()
        self.log_dict(selection_by_size(self.network, self.videos.val_sequences))
