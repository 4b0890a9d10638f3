"""The base of every LightningDataModule: whole videos to validate and test on."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

import lightning as L
from torch import Tensor
from torch.utils.data import DataLoader

from followspot.datasets.benchmark import Benchmark
from followspot.datasets.layouts import read_benchmark
from followspot.datasets.sequence import Sequence
from followspot.errors import InputError
from followspot.tracking.crops import CropGeometry


class Progress(NamedTuple):
    """Where training goes on: in this epoch, after this many of its batches."""

    epoch: int = 0
    batches: int = 0

    @classmethod
    def of(cls, checkpoint: dict[str, Any]) -> "Progress":
        loop = checkpoint["loops"]["fit_loop"]
        epochs, batches = loop["epoch_progress"]["current"], loop["epoch_loop.batch_progress"]
        if epochs["started"] > epochs["processed"] and not batches["is_last_batch"]:
            return cls(epochs["processed"], batches["current"]["processed"])
        return cls(epochs["started"])


class VideoDataModule(L.LightningDataModule):
    """Subclasses fill `val_sequences` and `trained_on` in `read_training_data`."""

    def __init__(self, test_root: Path | None) -> None:
        super().__init__()
        self.test_root = test_root
        self.test_benchmark = Benchmark("", [], [])
        self.val_sequences: list[Sequence] = []
        self.trained_on: list[str] = []
        self.resume_at = Progress()

    def validation_pairs(self, geometry: CropGeometry) -> Iterable[dict[str, Tensor]]:
        """Batches from `val_sequences`, the same in every epoch and run, where it makes pairs."""
        return []

    def read_training_data(self) -> None:
        raise NotImplementedError

    def setup(self, stage: str) -> None:
        if stage != "test":
            self.read_training_data()
        elif self.test_root is None:
            raise InputError("name the benchmark to test on with --data.test_root")
        else:
            self.test_benchmark = read_benchmark(Path(self.test_root)).with_frames()

    def val_dataloader(self) -> DataLoader:
        return self._share_of(self.val_sequences)

    def test_dataloader(self) -> DataLoader:
        return self._share_of(self.test_benchmark.sequences)

    def _share_of(self, sequences: list[Sequence]) -> DataLoader:
        """This rank's indices. None is repeated, so scores do not depend on the number of ranks.

        Every rank must take a step, so one that has no video gets an index past the end.
        """
        assert self.trainer is not None
        rank, ranks = self.trainer.global_rank, self.trainer.world_size
        steps = max(len(sequences), ranks) if sequences else 0
        return DataLoader(range(rank, steps, ranks), batch_size=None)  # type: ignore[arg-type]
