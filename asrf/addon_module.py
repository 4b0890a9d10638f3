"""Adding ASRF's modules to a trained SiamFC."""

from pathlib import Path

from lightning.pytorch.utilities.types import OptimizerLRScheduler
from torch import Tensor

from asrf.module import AsrfModule
from asrf.srfb import SRFB
from followspot.training.schedule import muon, with_warm_cosine

BACKBONE_RATE = 0.3  # of the modules' learning rate


class AddonModule(AsrfModule):
    """conv4, conv5 and the modules learn. BatchNorm over maps keeps its statistics.

    Args:
        initial_weights: A weights file, checkpoint or preset to go on from.
        srfb: Use the Selective Receptive Field Block.
        msrf: Use the four branches of the Multi-Scale Receptive Field module.
        published_srfb: SRFB has the paper's form, not all three of AsrfModule's other options.
        learning_rate: Muon's for the modules, at its peak.
        search_size: The side of the search crop in training: 127 and a multiple of 16.
    """

    def __init__(
        self,
        initial_weights: Path,
        srfb: bool = True,
        msrf: bool = True,
        published_srfb: bool = False,
        learning_rate: float = 8e-3,
        search_size: int = 207,
    ) -> None:
        mended = srfb and not published_srfb
        super().__init__(
            srfb,
            msrf,
            learning_rate,
            search_size=search_size,
            freeze_statistics_at=0,
            initial_weights=initial_weights,
            residual=mended,
            shared_selection=mended,
            wide_exemplar=mended,
        )
        self.network.backbone.freeze(convolutions=3)

    def on_train_batch_start(self, batch: dict[str, Tensor], index: int) -> None:
        """The selectors need batch statistics: without them, all targets look alike to them."""
        super().on_train_batch_start(batch, index)
        if isinstance(self.network.srfb, SRFB):
            self.network.srfb.selectors.train()

    def configure_optimizers(self) -> OptimizerLRScheduler:
        network = self.network
        optimizer = muon(network.backbone.parameters(), BACKBONE_RATE * self.learning_rate)
        modules = [*network.srfb.parameters(), *network.msrf.parameters()]
        optimizer.add_param_group({"params": modules, "lr": self.learning_rate})
        return with_warm_cosine(optimizer, self.trainer.estimated_stepping_batches)
