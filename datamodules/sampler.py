"""Indices for datasets that make each item from its index."""

from collections.abc import Iterator

from torch.utils.data import DistributedSampler


class FreshIndices(DistributedSampler):
    """No index comes twice, across epochs or ranks. Lightning leaves this base class alone."""

    def __init__(self, per_epoch: int, world_size: int, rank: int) -> None:
        super().__init__(range(per_epoch), world_size, rank, shuffle=False, drop_last=True)  # type: ignore[arg-type]

    def __iter__(self) -> Iterator[int]:
        first = self.epoch * self.total_size
        return iter(range(first + self.rank, first + self.total_size, self.num_replicas))
