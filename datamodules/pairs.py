"""The LightningDataModule of Siamese training."""

import zlib
from pathlib import Path

import cv2
import lightning as L
import torch
from torch.utils.data import DataLoader

from datamodules.augmentation import Augmentation
from datamodules.pair_dataset import PairDataset
from datamodules.sampler import FreshIndices
from datamodules.sources import VIDEO_READERS, PhotoSource, Source, SourceConfig, VideoSource
from followspot.crops import CropGeometry
from followspot.datasets.coco import read_coco
from followspot.datasets.sequence import Sequence
from followspot.errors import InputError


class PairDataModule(L.LightningDataModule):
    """Trains on pairs of crops from a weighted mix of datasets, and validates on whole videos.

    The crops take their sizes from the model's network.

    Args:
        root: The folder that the sources' paths start from.
        sources: The datasets to train on.
        validation: The videos to validate on. Without it, videos are held out of `sources`.
        val_videos: How many videos to hold out, but at most a tenth of them, rounded up.
        pairs_per_epoch: Pairs in an epoch, over all devices.
        max_gap: The largest distance between a pair's frames.
        cache_megabytes: Memory for decoded images, shared out among a device's workers.
    """

    def __init__(
        self,
        root: Path,
        sources: list[SourceConfig],
        validation: SourceConfig | None = None,
        val_videos: int = 30,
        augmentation: Augmentation = Augmentation(),  # noqa: B008 (LightningCLI reads it)
        pairs_per_epoch: int = 53_200,
        max_gap: int = 100,
        batch_size: int = 32,
        num_workers: int = 4,
        cache_megabytes: int = 2048,
    ) -> None:
        super().__init__()
        if not sources or min(source.weight for source in sources) <= 0:
            raise InputError("data.sources needs at least one source, each with a weight above 0")
        self.root, self.sources, self.augmentation = Path(root), sources, augmentation
        self.validation, self.val_videos = validation, val_videos
        self.pairs_per_epoch, self.max_gap, self.batch_size = pairs_per_epoch, max_gap, batch_size
        self.num_workers, self.cache_megabytes = num_workers, cache_megabytes
        self.trained_on: list[str] = []

    def setup(self, stage: str) -> None:
        videos = [self._read_videos(source) for source in self.sources]
        if self.validation:
            self.val_sequences = self._read_videos(self.validation)
        else:
            self.val_sequences = _hold_out([s for part in videos for s in part], self.val_videos)
        held_out = {sequence.video for sequence in self.val_sequences}
        videos = [[s for s in part if s.video not in held_out] for part in videos]
        self.trained_on = sorted({sequence.name for part in videos for sequence in part})
        self.pair_sources = list(map(self._pair_source, self.sources, videos))

    def pairs(self, geometry: CropGeometry, seed: int) -> PairDataset:
        weights = [source.weight for source in self.sources]
        megabytes = self.cache_megabytes // max(1, self.num_workers)
        return PairDataset(self.pair_sources, weights, geometry, self.augmentation, megabytes, seed)

    def train_dataloader(self) -> DataLoader:
        trainer = self.trainer
        assert trainer is not None
        return DataLoader(
            self.pairs(trainer.lightning_module.network.geometry, torch.initial_seed()),
            self.batch_size,
            sampler=FreshIndices(self.pairs_per_epoch, trainer.world_size, trainer.global_rank),
            drop_last=True,
            num_workers=self.num_workers,
            persistent_workers=self.num_workers > 0,
            worker_init_fn=_single_threaded,
            pin_memory=trainer.strategy.root_device.type == "cuda",
        )

    def val_dataloader(self) -> DataLoader:
        """Whole sequences, each on one rank only, so that scores do not depend on the ranks."""
        assert self.trainer is not None
        share = self.val_sequences[self.trainer.global_rank :: self.trainer.world_size]
        return DataLoader(share, batch_size=None, collate_fn=lambda sequence: sequence)  # type: ignore[arg-type]

    def _read_videos(self, source: SourceConfig) -> list[Sequence]:
        if source.format == "coco":
            return []
        return VIDEO_READERS[source.format](self.root / source.path)

    def _pair_source(self, source: SourceConfig, sequences: list[Sequence]) -> Source:
        path = self.root / source.path
        if source.format == "coco":
            photos = PhotoSource(*read_coco(path, path.parent / source.images))
            if photos.objects:
                return photos
        elif (videos := VideoSource(sequences, self.max_gap)).tracks:
            return videos
        raise InputError(f"{path} has nothing to train on, outside validation and OTB's videos")


def _hold_out(sequences: list[Sequence], most: int) -> list[Sequence]:
    """Every track of some videos, chosen by name alone so that all runs agree."""
    videos = sorted({s.video for s in sequences}, key=lambda name: zlib.crc32(name.encode()))
    chosen = set(videos[: min(most, -(-len(videos) // 10))])
    return [sequence for sequence in sequences if sequence.video in chosen]


def _single_threaded(worker: int) -> None:
    cv2.setNumThreads(0)
