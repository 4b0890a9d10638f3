"""One annotated target in one video."""

import collections.abc
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from followspot.images import read_image


@dataclass(frozen=True)
class NumberedFrames(collections.abc.Sequence):
    """The paths `folder / pattern.format(number)`, without holding one object a frame."""

    folder: Path
    pattern: str
    numbers: range

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, index: int) -> Path:  # type: ignore[override]
        return self.folder / self.pattern.format(self.numbers[index])


@dataclass(frozen=True, eq=False)
class Sequence:
    name: str
    video: str  # shared by the targets of one video; splits go by it
    frames: collections.abc.Sequence[Path]
    boxes: np.ndarray  # (N, 4), 0-based; NaN where the target is absent
    masks: Mapping[int, Path] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.boxes)

    @property
    def visible(self) -> np.ndarray:
        return np.isfinite(self.boxes).all(1) & (self.boxes[:, 2:] > 0).all(1)

    def images(self) -> Iterator[np.ndarray]:
        return map(read_image, self.frames)
