"""The LightningDataModule of Siamese training."""

from typing import Any

from torch.utils.data import DataLoader

from datamodules.augmentation import Augmentation
from datamodules.mix import MixedDataModule
from datamodules.pair_dataset import PairDataset
from followspot.tracking.crops import CropGeometry

SIAMFC = Augmentation()


class PairDataModule(MixedDataModule):
    """Pairs of exemplar and search crops, at the sizes that the model's network takes.

    Args:
        pairs_per_epoch: Over all devices.
    """

    def __init__(
        self,
        *,
        augmentation: Augmentation = SIAMFC,
        pairs_per_epoch: int = 53_200,
        batch_size: int = 32,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.augmentation = augmentation
        self.pairs_per_epoch, self.batch_size = pairs_per_epoch, batch_size

    def pairs(self, geometry: CropGeometry, seed: int) -> PairDataset:
        return PairDataset(
            self.sources, self.shares, geometry, self.augmentation, self.megabytes_per_worker, seed
        )

    def train_dataloader(self) -> DataLoader:
        return self.loader(self.pairs, self.pairs_per_epoch, self.batch_size)
