"""The base of every tracker's LightningModule."""

from pathlib import Path
from typing import Any

import lightning as L
import numpy as np

from followspot.datasets.sequence import Sequence
from followspot.engine.pytorch import TorchEngine
from followspot.evaluation.metrics import SuccessAUC
from followspot.images import read_image
from followspot.network import Network
from followspot.presets import Preset
from followspot.weights_file import RECORD_KEY, WeightsFile, describe


class TrackerModule(L.LightningModule):
    """Validates by tracking whole videos, and records in checkpoints what was trained on."""

    def __init__(self, network: Network, initial_weights: Path | None = None) -> None:
        super().__init__()
        self.network = network
        self.success = SuccessAUC()
        self.trained_on: set[str] = set()
        if initial_weights:
            file = WeightsFile.open(initial_weights)
            file.load_into(network)
            self.trained_on.update(file.record["trained_on"])

    def transfer_batch_to_device(self, batch: Any, device: Any, dataloader_idx: int) -> Any:
        if isinstance(batch, Sequence):
            return batch
        return super().transfer_batch_to_device(batch, device, dataloader_idx)

    def validation_step(self, sequence: Sequence, index: int) -> None:
        frames = np.flatnonzero(sequence.visible)
        tracker = Preset.find(self.network.preset).tracker(TorchEngine(self.network))
        boxes = [tracker.init(read_image(sequence.frames[frames[0]]), sequence.boxes[frames[0]]).box]
        boxes += [tracker.update(read_image(sequence.frames[i])).box for i in range(frames[0] + 1, len(sequence))]
        self.success.update(np.array(boxes)[frames - frames[0]], sequence.boxes[frames])

    def on_validation_epoch_end(self) -> None:
        self.log("val/success_auc", self.success.compute(), prog_bar=True)
        self.success.reset()

    def on_fit_start(self) -> None:
        self.trained_on.update(self.trainer.datamodule.trained_on)  # type: ignore[attr-defined]

    def on_save_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        checkpoint[RECORD_KEY] = describe(self.network, sorted(self.trained_on))

    def on_load_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        self.trained_on.update(checkpoint[RECORD_KEY]["trained_on"])
