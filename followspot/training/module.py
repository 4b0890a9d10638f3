"""The base of every tracker's LightningModule."""

from pathlib import Path
from typing import Any

import lightning as L
import torch

from followspot.datasets.benchmark import brief
from followspot.datasets.provenance import was_trained_on
from followspot.datasets.sequence import Sequence
from followspot.engine.pytorch import TorchEngine
from followspot.evaluation.metrics import TrackingScores
from followspot.evaluation.protocols import run_protocol
from followspot.evaluation.scoring import Scoring
from followspot.evaluation.tallies import Scores
from followspot.networks.base import Network
from followspot.networks.weights_file import RECORD_KEY, WeightsFile, describe
from followspot.presets.preset import Preset, find_weights
from followspot.training import media
from followspot.training.data import VideoDataModule


class TrackerModule(L.LightningModule):
    """Validates by tracking whole videos, and records in checkpoints what was trained on."""

    def __init__(self, network: Network, initial_weights: Path | None = None) -> None:
        super().__init__()
        self.network, self.geometry = network, network.geometry  # the data module crops to it
        self.scores = TrackingScores()
        self.trained_on: set[str] = set()
        self.by_sequence: dict[str, Scores] = {}
        if initial_weights:
            file = WeightsFile.open(find_weights(initial_weights))
            file.load_into(network, may_add_layers=True)
            self.trained_on.update(file.record["trained_on"])

    def validation_step(self, index: int, batch_index: int) -> None:
        self._track("val", self.videos.val_sequences[index], self.scores)

    def on_validation_epoch_end(self) -> None:
        self._log_scores("val", self.scores)

    def on_test_start(self) -> None:
        scoring = Scoring.of(self.videos.test_benchmark)
        self.test_scores = TrackingScores(scoring.protocol, scoring.year).to(self.device)
        self.print(f"Testing on {self.videos.test_benchmark.label}")
        sequences = self.videos.test_benchmark.sequences
        if seen := [s.name for s in sequences if was_trained_on(s, list(self.trained_on))]:
            self.print(f"The weights were trained on {len(seen)} of these: {brief(seen)}")

    def test_step(self, index: int, batch_index: int) -> None:
        self._track("test", self.videos.test_benchmark.sequences[index], self.test_scores)

    def on_test_epoch_end(self) -> None:
        self._log_scores("test", self.test_scores)

    def _track(self, stage: str, sequence: Sequence, scores: TrackingScores) -> None:
        # Some trackers learn as they go, so they need the gradients that Lightning turns off.
        with torch.inference_mode(False), torch.autocast(self.device.type, enabled=False):
            tracker = Preset.find(self.network.preset).bare().tracker(TorchEngine(self.network))
            runs = run_protocol(scores.scoring.protocol, tracker, sequence)
        scores.update(runs, sequence)
        if not self.by_sequence and (logger := media.wandb_logger(self.trainer)):
            folder = Path(self.trainer.default_root_dir, "wandb")
            media.log_clip(logger, f"{stage}/clip", sequence, runs[0], folder)
        scoring = scores.scoring
        self.by_sequence[sequence.name] = scoring.scores(scoring.tally(runs, sequence))

    def _log_scores(self, stage: str, scores: TrackingScores) -> None:
        self.log_dict({f"{stage}/{name}": value for name, value in scores.compute().items()})
        scores.reset()
        shares: list[Any] = [self.by_sequence] * self.trainer.world_size
        if len(shares) > 1:
            torch.distributed.all_gather_object(shares, self.by_sequence)
        if logger := media.wandb_logger(self.trainer):
            merged = {name: row for share in shares for name, row in share.items()}
            media.log_scores(logger, f"{stage}/sequences", merged)
        self.by_sequence = {}

    @property
    def videos(self) -> VideoDataModule:
        return self.trainer.datamodule  # type: ignore[attr-defined]

    def on_fit_start(self) -> None:
        self.trained_on.update(self.videos.trained_on)

    def on_save_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        checkpoint[RECORD_KEY] = describe(self.network, sorted(self.trained_on))

    def on_load_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        self.trained_on.update(checkpoint[RECORD_KEY]["trained_on"])
