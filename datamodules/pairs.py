"""The LightningDataModule of Siamese training."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from torch import Tensor
from torch.utils.data import DataLoader

from datamodules.augmentation import Augmentation
from datamodules.mix import MixedDataModule
from datamodules.pair_dataset import PairDataset
from datamodules.sources import Source, VideoSource
from followspot.errors import InputError
from followspot.tracking.crops import CropGeometry

SIAMFC = Augmentation()


class PairDataModule(MixedDataModule):
    """Pairs of exemplar and search crops, at the sizes that the model's network takes.

    Args:
        pairs_per_epoch: Over all devices.
        val_pairs: Pairs that the validation loss is taken over, but at most an epoch's.
        pairs_per_draw: Consecutive pairs that are made from the same decoded frames.
    """

    def __init__(
        self,
        *,
        augmentation: Augmentation = SIAMFC,
        pairs_per_epoch: int = 53_200,
        batch_size: int = 32,
        val_pairs: int = 256,
        pairs_per_draw: int = 1,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        if pairs_per_draw < 1:
            raise InputError("data.pairs_per_draw must be at least 1")
        self.pairs_per_draw = pairs_per_draw
        self.augmentation = augmentation
        self.pairs_per_epoch = pairs_per_epoch
        self.batch_size = batch_size
        self.val_pairs = min(val_pairs, pairs_per_epoch)

    def pairs(self, geometry: CropGeometry, seed: int) -> PairDataset:
        return PairDataset(
            self.sources,
            self.shares,
            geometry,
            self.augmentation,
            self.megabytes_per_worker,
            seed,
            self.pairs_per_draw,
        )

    def validation_pairs(self, geometry: CropGeometry) -> Iterable[dict[str, Tensor]]:
        """The target is moved and scaled as in training, and nothing else is varied."""
        videos = VideoSource(self.val_sequences)
        if not videos.tracks:
            return []
        sources: list[Source] = [videos]
        vary = Augmentation(shift=self.augmentation.shift, scale=self.augmentation.scale)
        pairs = PairDataset(sources, np.ones(1), geometry, vary, cache_megabytes=0, seed=0)
        return DataLoader(pairs, self.batch_size, sampler=range(self.val_pairs))

    def train_dataloader(self) -> DataLoader:
        return self.loader(self.pairs, self.pairs_per_epoch, self.batch_size)
