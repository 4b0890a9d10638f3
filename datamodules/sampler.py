"""Indices for datasets that make each item from its index."""

from collections.abc import Iterator

from torch.utils.data import DistributedSampler


class FreshIndices(DistributedSampler):
    """No index comes twice, across epochs or ranks. Lightning leaves this base class alone.

    A run that resumes starts in `first_epoch`, of which this rank has `done` indices behind it.
    """

    def __init__(
        self, per_epoch: int, world_size: int, rank: int, first_epoch: int = 0, done: int = 0
    ) -> None:
        super().__init__(range(per_epoch), world_size, rank, shuffle=False, drop_last=True)  # type: ignore[arg-type]
        self.epoch = self.first_epoch = first_epoch
        self.done = done

    def __iter__(self) -> Iterator[int]:
        first = self.epoch * self.total_size
        indices = range(first + self.rank, first + self.total_size, self.num_replicas)
        return iter(indices[self.done :] if self.epoch == self.first_epoch else indices)
