"""The base of every tracker's LightningModule."""

from pathlib import Path
from typing import Any

import lightning as L
import torch
from torch import nn

from followspot.datasets.benchmark import brief
from followspot.datasets.provenance import was_trained_on
from followspot.datasets.sequence import Sequence
from followspot.engine.pytorch import TorchEngine
from followspot.errors import InputError
from followspot.evaluation.metrics import TrackingScores
from followspot.evaluation.protocols import run_protocol
from followspot.evaluation.scoring import Scoring
from followspot.evaluation.tallies import Scores
from followspot.networks.base import Network
from followspot.networks.weights_file import RECORD_KEY, WeightsFile, describe
from followspot.presets.preset import Preset, find_weights
from followspot.training import media
from followspot.training.data import Progress, VideoDataModule


def stored_arguments(weights: Path | None) -> dict[str, Any]:
    """What built the network of a file or a preset, if there is one."""
    return WeightsFile.open(find_weights(weights)).record["arguments"] if weights else {}


class TrackerModule(L.LightningModule):
    """Validates by tracking whole videos, and records in checkpoints what was trained on."""

    def __init__(self, network: Network, initial_weights: Path | None = None) -> None:
        super().__init__()
        self.network = network
        self.geometry = network.geometry  # the data module crops to it
        self.scores = TrackingScores()
        self.trained_on: set[str] = set()
        self.by_sequence: dict[str, Scores] = {}
        if initial_weights:
            file = WeightsFile.open(find_weights(initial_weights))
            file.load_into(network, may_add_layers=True)
            self.trained_on.update(file.record["trained_on"])

    def borrow_layers(self, weights: Path, prefixes: tuple[str, ...], into: nn.Module) -> None:
        """Starts the layers of `into` whose names begin so from a file's or a preset's weights."""
        file = WeightsFile.open(find_weights(weights))
        state = {name: value for name, value in file.state().items() if name.startswith(prefixes)}
        try:
            into.load_state_dict(into.state_dict() | state)
        except RuntimeError:
            raise InputError(f"the layers of {weights} do not fit {self.network.preset}") from None
        self.trained_on.update(file.record["trained_on"])

    def validation_step(self, index: int, batch_index: int) -> None:
        if index < len(self.videos.val_sequences):
            self._track("val", self.videos.val_sequences[index])

    def on_validation_epoch_end(self) -> None:
        self._log_scores("val")

    def on_test_start(self) -> None:
        scoring = Scoring.of(self.videos.test_benchmark)
        self.scores = TrackingScores(scoring.protocol, scoring.year).to(self.device)
        self.print(f"Testing on {self.videos.test_benchmark.label}")
        sequences = self.videos.test_benchmark.sequences
        if seen := [s.name for s in sequences if was_trained_on(s, list(self.trained_on))]:
            self.print(f"The weights were trained on {len(seen)} of these: {brief(seen)}")

    def test_step(self, index: int, batch_index: int) -> None:
        if index < len(self.videos.test_benchmark.sequences):
            self._track("test", self.videos.test_benchmark.sequences[index])

    def on_test_epoch_end(self) -> None:
        self._log_scores("test")

    def _track(self, stage: str, sequence: Sequence) -> None:
        # Some trackers learn as they go, so they need the gradients that Lightning turns off.
        with torch.inference_mode(False), torch.autocast(self.device.type, enabled=False):
            tracker = Preset.find(self.network.preset).bare().tracker(TorchEngine(self.network))
            runs = run_protocol(self.scores.scoring.protocol, tracker, sequence)
        tally = self.scores.scoring.tally(runs, sequence)
        self.scores.update(runs, sequence, tally)
        if not self.by_sequence and (logger := media.wandb_logger(self.trainer)):
            folder = Path(self.trainer.default_root_dir, "wandb")
            media.log_clip(logger, f"{stage}/clip", sequence, runs[0], folder)
        self.by_sequence[sequence.name] = self.scores.scoring.scores(tally)

    def _log_scores(self, stage: str) -> None:
        self.log_dict({f"{stage}/{name}": value for name, value in self.scores.compute().items()})
        self.scores.reset()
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
        if self.trainer.ckpt_path is None:
            self.start_afresh()

    def start_afresh(self) -> None:
        """The place to load pretrained layers, which a run that resumes has already."""

    def on_save_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        checkpoint[RECORD_KEY] = describe(self.network, sorted(self.trained_on))

    def on_load_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        self.trained_on.update(checkpoint[RECORD_KEY]["trained_on"])
        if self.trainer.state.fn == "fit":  # loaders start before Lightning restores its loops
            self.videos.resume_at = Progress.of(checkpoint)
