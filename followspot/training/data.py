"""The base of every LightningDataModule: whole videos to validate and test on."""

import zlib
from pathlib import Path

import lightning as L
from torch.utils.data import DataLoader

from followspot.datasets.layouts import read_benchmark
from followspot.datasets.sequence import Sequence
from followspot.errors import InputError


class VideoDataModule(L.LightningDataModule):
    """Subclasses fill `val_sequences` and `trained_on` in `read_training_data`."""

    val_sequences: list[Sequence]
    trained_on: list[str]

    def __init__(self, test_root: Path | None) -> None:
        super().__init__()
        self.test_root = test_root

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
        """This rank's indices. None is repeated, so scores do not depend on the number of ranks."""
        assert self.trainer is not None
        rank, ranks = self.trainer.global_rank, self.trainer.world_size
        if 0 < len(sequences) < ranks:
            raise InputError(f"{len(sequences)} videos cannot be shared out among {ranks} devices")
        return DataLoader(range(rank, len(sequences), ranks), batch_size=None)  # type: ignore[arg-type]


def hold_out(sequences: list[Sequence], most: int) -> list[Sequence]:
    """Every track of at most a tenth of the videos, chosen by name so that all runs agree."""
    videos = sorted({s.video for s in sequences}, key=lambda name: zlib.crc32(name.encode()))
    chosen = set(videos[: min(most, -(-len(videos) // 10))])
    return [sequence for sequence in sequences if sequence.video in chosen]
