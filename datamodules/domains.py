"""The LightningDataModule of multi-domain pretraining: each batch comes from one video."""

from functools import partial
from typing import Any

import numpy as np
from torch.utils.data import DataLoader, Dataset

from datamodules.augmentation import Augmentation, PixelChanges
from datamodules.canvas import draw, random_pose
from datamodules.mix import MixedDataModule
from datamodules.patches import PatchStore
from datamodules.sources import VideoSource, pick, sighting_at
from followspot.datasets.provenance import recorded_name
from followspot.errors import InputError
from followspot.tracking.crops import CropGeometry

STILL = Augmentation(shift=0, scale=0, stretch=0)


class DomainDataset(Dataset):
    """An item has a `domain` number, (V, side, side, 3) `views` and their (V, 4) `boxes`."""

    def __init__(self, data: "DomainDataModule", geometry: CropGeometry, seed: int) -> None:
        self.sources = [source for source in data.sources if isinstance(source, VideoSource)]
        self.shares = data.shares
        self.frames = data.frames_per_step
        self.vary = data.augmentation
        self.domains = {name: number for number, name in enumerate(data.trained_on)}
        self.geometry = geometry
        self.seed = seed
        self.patches = PatchStore(geometry, self.vary, data.megabytes_per_worker)
        self.pixels = PixelChanges(self.vary)

    def __getitem__(self, index: int) -> dict[str, Any]:
        rng, side = np.random.default_rng([self.seed, index]), self.geometry.search_size
        source = self.sources[rng.choice(len(self.sources), p=self.shares)]
        sequence, usable = pick(rng, source.tracks)
        views, boxes = [], []
        for frame in rng.choice(usable, self.frames, replace=len(usable) < self.frames):
            patch = self.patches.target(sighting_at(sequence, frame))
            mirror = rng.random() < self.vary.flip
            pose = random_pose(patch, self.geometry, side, self.vary, 1, mirror, rng)
            pose = pose._replace(position=pose.position + rng.uniform(-1, 1, 2) * self.vary.shift)
            views.append(draw(patch, pose, side))
            boxes.append(pose.box_of(patch))
        return {
            "domain": self.domains[recorded_name(sequence)],
            "views": np.stack(self.pixels.vary(views, rng)),
            "boxes": np.array(boxes, np.float32),
            "seed": int(rng.integers(2**62)),
        }


class DomainDataModule(MixedDataModule):
    """Views around the target, from which the model samples its boxes.

    Args:
        steps_per_epoch: Over all devices.
        frames_per_step: Frames of one video in a batch.
        val_frames: Validate on this many frames of each video, as online learning is slow.
    """

    def __init__(
        self,
        *,
        augmentation: Augmentation = STILL,
        steps_per_epoch: int = 580,
        frames_per_step: int = 8,
        val_frames: int | None = 100,
        **kwargs: Any,
    ) -> None:
        super().__init__(val_frames=val_frames, **kwargs)
        if any(source.format == "coco" for source in self.source_configs):
            raise InputError("multi-domain pretraining needs videos, not photos")
        self.augmentation = augmentation
        self.steps_per_epoch = steps_per_epoch
        self.frames_per_step = frames_per_step

    def train_dataloader(self) -> DataLoader:
        return self.loader(partial(DomainDataset, self), self.steps_per_epoch, batch_size=None)
