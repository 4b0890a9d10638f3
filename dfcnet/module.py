"""Multi-domain pretraining: each step trains the shared layers and one video's fc6."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from lightning.pytorch.utilities.types import OptimizerLRScheduler
from torch import Tensor, nn

from dfcnet.head import GRADIENT_CLIP, NEGATIVE_BATCH, POSITIVE_BATCH, batch_loss, sgd
from dfcnet.lite_network import DfcnetLiteNetwork
from dfcnet.network import MdnetNetwork
from dfcnet.sampling import AROUND, PRETRAINING_NEGATIVES, PRETRAINING_POSITIVES, Sampler
from followspot.boxes import Box
from followspot.networks.weights_file import RECORD_KEY
from followspot.training.module import TrackerModule, stored_arguments


class MultiDomainModule(TrackerModule):
    network: MdnetNetwork | DfcnetLiteNetwork

    def __init__(
        self,
        network: MdnetNetwork | DfcnetLiteNetwork,
        learning_rate: float,
        initial_weights: Path | None,
    ) -> None:
        super().__init__(network, initial_weights)
        self.learning_rate = learning_rate
        # One tensor for all videos, so that under DDP every parameter has a gradient.
        self.fc6 = nn.Parameter(torch.empty(0))

    def setup(self, stage: str) -> None:
        if stage == "fit":
            domains = len(self.videos.trained_on)
            self.fc6 = nn.Parameter(self.network.head.new_fc6().repeat(domains, 1, 1))

    def on_load_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        super().on_load_checkpoint(checkpoint)
        if not self.fc6.numel():  # only training uses it
            checkpoint["state_dict"]["fc6"] = self.fc6

    def sample(self, batch: dict[str, Any], *wanted: tuple[Sampler, int]) -> list[Tensor]:
        """For each sampler and count: the (V, n, D) features of boxes over the V views."""
        views, targets = batch["views"], [Box(*box) for box in batch["boxes"].tolist()]
        rng, area = np.random.default_rng(batch["seed"]), Box(0, 0, *views.shape[1:3])
        boxes = [
            np.stack([sampler(rng, box, -(-count // len(views)), area) for box in targets])
            for sampler, count in wanted
        ]
        features = self.network(views, np.concatenate(boxes, 1))
        return features.split([part.shape[1] for part in boxes], 1)

    def domain_loss(self, batch: dict[str, Any], positives: Tensor, negatives: Tensor) -> Tensor:
        """Of more negatives than a batch takes, the hardest count."""
        head, fc6 = self.network.head, self.fc6[batch["domain"]]
        positives, negatives = positives.flatten(0, 1)[:POSITIVE_BATCH], negatives.flatten(0, 1)
        with torch.no_grad():
            hardest = head(negatives, fc6)[:, 1].topk(NEGATIVE_BATCH).indices
        noise = torch.Generator(self.device).manual_seed(batch["seed"])
        logits = head(torch.cat([positives, negatives[hardest]]), fc6, noise)
        ranked_first = logits[:, 1].topk(POSITIVE_BATCH).indices < POSITIVE_BATCH
        self.log("train/precision", ranked_first.float().mean(), batch_size=1)
        self.log("train/loss", loss := batch_loss(logits), prog_bar=True, batch_size=1)
        return loss

    def on_before_optimizer_step(self, optimizer: torch.optim.Optimizer) -> None:
        nn.utils.clip_grad_norm_(self.parameters(), GRADIENT_CLIP)


class MdnetModule(MultiDomainModule):
    """MDNet as published.

    Args:
        learning_rate: Of conv1-3. The fully connected layers take ten times as much.
        initial_weights: A weights file, checkpoint or preset to start all layers from.
        pretrained: Without those, conv1-3 start from the shipped mdnet's, in place of VGG-M's.
        head_only: conv1-3 stay as they are.
    """

    def __init__(
        self,
        learning_rate: float = 1e-4,
        initial_weights: Path | None = None,
        pretrained: bool = True,
        head_only: bool = False,
    ) -> None:
        lender = Path("mdnet") if pretrained and not initial_weights else None
        network = MdnetNetwork(**stored_arguments(initial_weights or lender))
        super().__init__(
            network.to(memory_format=torch.channels_last), learning_rate, initial_weights
        )
        if lender:
            self.borrow_layers(lender, ("conv",), self.network)
        if head_only:
            network.requires_grad_(False).head.requires_grad_(True)

    def on_load_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        """The network takes the checkpoint's form, which the shipped weights may not have."""
        super().on_load_checkpoint(checkpoint)
        arguments = checkpoint[RECORD_KEY]["arguments"]
        self.network.arguments = arguments
        self.network.response_norm = arguments.get("response_norm", True)

    def training_step(self, batch: dict[str, Any], index: int) -> Tensor:
        wanted = (PRETRAINING_POSITIVES, POSITIVE_BATCH), (PRETRAINING_NEGATIVES, NEGATIVE_BATCH)
        return self.domain_loss(batch, *self.sample(batch, *wanted))

    def configure_optimizers(self) -> OptimizerLRScheduler:
        convolutions = [p for name, p in self.network.named_parameters() if name.startswith("conv")]
        return sgd(convolutions, [*self.network.head.parameters(), self.fc6], self.learning_rate)


class LiteModule(MultiDomainModule):
    """dfcnet-lite's head, on the frozen features that TransferModule trains.

    Boxes cost little here, so pretraining mines hard negatives too.

    Args:
        initial_weights: A weights file or checkpoint that holds the features.
    """

    network: DfcnetLiteNetwork

    def __init__(self, initial_weights: Path, learning_rate: float = 5e-4) -> None:
        arguments = stored_arguments(initial_weights)
        super().__init__(DfcnetLiteNetwork(**arguments), learning_rate, initial_weights)
        self.network.requires_grad_(False).head.requires_grad_(True)
        self.network.backbone.eval()

    def training_step(self, batch: dict[str, Any], index: int) -> Tensor:
        wanted = (PRETRAINING_POSITIVES, POSITIVE_BATCH), (AROUND, 512)
        return self.domain_loss(batch, *self.sample(batch, *wanted))

    def configure_optimizers(self) -> OptimizerLRScheduler:
        return sgd([], [*self.network.head.parameters(), self.fc6], self.learning_rate)
