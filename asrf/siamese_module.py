"""What the LightningModules of both Siamese networks log."""

from torch import Tensor

from asrf.lite_network import LiteNetwork
from asrf.network import AsrfNetwork
from asrf.selection import selection_by_size
from followspot.training import media
from followspot.training.module import TrackerModule


class SiameseModule(TrackerModule):
    network: AsrfNetwork | LiteNetwork

    def log_step(self, loss: Tensor, branch_losses: Tensor, search: Tensor, logits: Tensor) -> None:
        """`logits` (B, S, S) are the maps of the `search` crops, pictured once an epoch."""
        self.log_dict(self.network.msrf.named(branch_losses, "train/loss_"))
        self.log("train/loss", loss, prog_bar=True)
        if self.trainer.is_last_batch and (logger := media.wandb_logger(self.trainer)):
            scores = logits.detach().float().sigmoid()
            media.log_score_maps(logger, search.cpu().numpy(), scores.cpu().numpy())

    def on_validation_epoch_end(self) -> None:
        super().on_validation_epoch_end()
        self.log_dict(selection_by_size(self.network, self.videos.val_sequences))
