"""What the pair and domain data modules share: a weighted mix of datasets, split by video."""

import signal
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch
from torch.utils.data import DataLoader, Dataset

from datamodules.extraction import with_image_files
from datamodules.sampler import FreshIndices
from datamodules.sources import PhotoSource, Source, SourceConfig, VideoSource, read_videos
from datamodules.splits import hold_out, split_ends
from followspot.datasets.coco import read_coco
from followspot.datasets.provenance import recorded_name
from followspot.datasets.sequence import Sequence
from followspot.errors import InputError
from followspot.tracking.crops import CropGeometry
from followspot.training.data import VideoDataModule

# Forked workers share the datasets' index and torch. Python's default would load both in each.
START_METHOD = "fork" if sys.platform == "linux" else None


class MixedDataModule(VideoDataModule):
    """Trains on a weighted mix of datasets, and validates on whole videos.

    Args:
        root: The folder that the sources' paths start from.
        sources: The datasets to train on.
        validation: The videos to validate on. Without it, videos are held out of `sources`.
        val_videos: How many videos to hold out, but at most a tenth of them, rounded up.
        val_share: If above 0, this share of the frames is held out of the end of `val_videos`
            videos, in place of whole videos.
        val_frames: Validate on at most this many frames of each video.
        cache_megabytes: Memory for decoded images, shared out among a device's workers.
        test_root: The benchmark that `followspot test` scores.
    """

    def __init__(
        self,
        *,
        root: Path,
        sources: list[SourceConfig],
        validation: SourceConfig | None = None,
        val_videos: int = 30,
        val_share: float = 0.0,
        val_frames: int | None = None,
        num_workers: int = 4,
        cache_megabytes: int = 2048,
        test_root: Path | None = None,
    ) -> None:
        super().__init__(test_root)
        weights = np.array([source.weight for source in sources], float)
        if not sources or weights.min() <= 0:
            raise InputError("data.sources needs at least one source, each with a weight above 0")
        if not 0 <= val_share < 1:
            raise InputError("data.val_share must be at least 0 and below 1")
        self.root = Path(root)
        self.source_configs = sources
        self.shares = weights / weights.sum()
        self.sources: list[Source] = []
        self.validation = validation
        self.val_videos = val_videos
        self.val_share = val_share
        self.val_frames = val_frames
        self.num_workers = num_workers
        self.megabytes_per_worker = cache_megabytes // max(1, num_workers)

    def read_training_data(self) -> None:
        videos, self.val_sequences = self._split(list(map(self._read_videos, self.source_configs)))
        if self.val_frames:
            self.val_sequences = [s.head(self.val_frames) for s in self.val_sequences]
        self.trained_on = sorted({recorded_name(sequence) for part in videos for sequence in part})
        self.sources = list(map(self._source, self.source_configs, videos))

    def _split(self, videos: list[list[Sequence]]) -> tuple[list[list[Sequence]], list[Sequence]]:
        """Each source's sequences to train on, and those to validate on."""
        if self.validation:
            held_out = self._read_videos(self.validation)
        elif self.val_share:
            return split_ends(videos, self.val_videos, self.val_share)
        else:
            held_out = hold_out([s for part in videos for s in part], self.val_videos)
        names = {sequence.video for sequence in held_out}
        return [[s for s in part if s.video not in names] for part in videos], held_out

    def loader(
        self,
        make_dataset: Callable[[CropGeometry, int], Dataset],
        items_per_epoch: int,
        batch_size: int | None,
    ) -> DataLoader:
        """The dataset is made for the model's crops and the run's seed."""
        trainer = self.trainer
        assert trainer is not None
        model: Any = trainer.lightning_module
        return DataLoader(
            make_dataset(model.geometry, torch.initial_seed()),
            batch_size,
            sampler=FreshIndices(
                items_per_epoch,
                trainer.world_size,
                trainer.global_rank,
                self.resume_at.epoch,
                self.resume_at.batches * (batch_size or 1),
            ),
            drop_last=batch_size is not None,
            num_workers=self.num_workers,
            persistent_workers=self.num_workers > 0,
            multiprocessing_context=START_METHOD if self.num_workers else None,
            worker_init_fn=_start_worker,
            pin_memory=trainer.strategy.root_device.type == "cuda",
        )

    def _read_videos(self, source: SourceConfig) -> list[Sequence]:
        if source.format == "coco":
            return []
        path = self.root / source.path
        if not (sequences := read_videos(source.format, path)):
            raise InputError(f"{path} has no videos in {source.format}'s layout, other than OTB's")
        run = Path(self.trainer.default_root_dir if self.trainer else ".")
        return [with_image_files(sequence, run / "frames") for sequence in sequences]

    def _source(self, source: SourceConfig, sequences: list[Sequence]) -> Source:
        path = self.root / source.path
        if source.format == "coco":
            photos = PhotoSource(*read_coco(path, path.parent / source.images))
            if photos.objects:
                return photos
        elif (videos := VideoSource(sequences)).tracks:
            return videos
        raise InputError(f"{path} has no target to train on that is not held out or tiny")


def _start_worker(worker: int) -> None:
    cv2.setNumThreads(0)
    for number in (signal.SIGTERM, signal.SIGINT):  # the trainer saves first, and then ends it
        signal.signal(number, signal.SIG_IGN)
