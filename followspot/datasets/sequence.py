"""One annotated target in one video."""

import collections.abc
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Literal

import numpy as np

from followspot.errors import InputError
from followspot.footage.images import read_image

Kind = Literal["otb", "uav123", "lasot", "got10k", "vot", "own"]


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

    def on_disk(self) -> int:
        """How many such files there are, from the first number on."""
        stems = (path.stem for path in self.folder.glob(f"[0-9]*{Path(self.pattern).suffix}"))
        return sum(stem.isdecimal() and int(stem) >= self.numbers.start for stem in stems)


@dataclass(frozen=True, eq=False)
class Sequence:
    name: str
    video: str  # shared by the targets of one video; splits go by it
    frames: collections.abc.Sequence[Path]  # they need not exist for scoring
    boxes: np.ndarray  # (N, 4), 0-based; NaN where the target is absent
    kind: Kind = "own"  # whose conventions apply
    origin: int = 0  # what its files call the first pixel
    corners: np.ndarray | None = None  # (N, 4, 2), where the truth is rotated
    attributes: frozenset[str] = frozenset()
    masks: Mapping[int, Path] = field(default_factory=dict)
    video_file: Path | None = None  # holds the frames, in place of `frames`
    stated_size: tuple[int, int] | None = None
    rate: float | None = None
    spare_frames: bool = False  # as published, its folder has images after the last row

    def __post_init__(self) -> None:
        if self.name in ("", ".", "..") or set(self.name) & set("/\\\0"):
            raise InputError(f"{self.name!r} cannot be the name of a sequence")
        if not self.visible.any():
            raise InputError(f"the truth of {self.name} has no box")

    def __len__(self) -> int:
        return len(self.boxes)

    @property
    def visible(self) -> np.ndarray:
        return np.isfinite(self.boxes).all(1) & (self.boxes[:, 2:] > 0).all(1)

    @property
    def has_frames(self) -> bool:
        return self.video_file is not None or (
            bool(self.frames) and all(map(Path.exists, self.frames))
        )

    def check_length(self) -> None:
        found = self.frames.on_disk() if isinstance(self.frames, NumberedFrames) else 0
        if 0 < found < len(self) or (found > len(self) and not self.spare_frames):
            raise InputError(f"{self.name} has {found} frames, but its truth has {len(self)} rows")

    @cached_property
    def frame_size(self) -> tuple[int, int] | None:
        """Width and height, or None where there is only the truth."""
        if self.stated_size or not (self.video_file or (self.frames and self.frames[0].exists())):
            return self.stated_size
        height, width = next(self.images([0])).shape[:2]
        return width, height

    def head(self, length: int) -> "Sequence":
        """The first `length` frames of a sequence of image files."""
        frames = [self.frames[index] for index in range(min(length, len(self)))]
        corners = None if self.corners is None else self.corners[:length]
        return replace(self, frames=frames, boxes=self.boxes[:length], corners=corners)

    def images(self, indices: Iterable[int] | None = None) -> Iterator[np.ndarray]:
        """The RGB frames at rising `indices`, by default all of them."""
        if self.video_file is None:
            wanted = range(len(self)) if indices is None else indices
            return (read_image(self.frames[index]) for index in wanted)
        return self._decode(self.video_file, None if indices is None else set(indices))

    def _decode(self, path: Path, indices: set[int] | None) -> Iterator[np.ndarray]:
        from followspot.footage.video import Video

        for index, frame in enumerate(Video(path)):
            if index < len(self) and (indices is None or index in indices):
                yield frame.image
            if indices is not None and index >= max(indices, default=0):
                return
        if index + 1 != len(self):
            raise InputError(f"{path} has {index + 1} frames, but its truth has {len(self)} rows")
