"""One annotated target in one video."""

import collections.abc
import hashlib
import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Literal

import numpy as np

from followspot.errors import InputError
from followspot.footage.images import read_image
from followspot.footage.source import DEFAULT_RATE, Footage, Frame, Moment
from followspot.footage.stills import ImageFiles

Kind = Literal["otb", "uav123", "lasot", "got10k", "vot", "own"]


def open_recording(path: Path) -> Footage:
    """A file as `track` reads it. Benchmarks of image files never pay for importing FFmpeg."""
    from followspot.footage.opening import open_footage

    return open_footage(path.absolute())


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
        return self.footage_stamp is not None

    @cached_property
    def footage_stamp(self) -> str | None:
        """Changes with any file of the footage, by its size and time. None if one is missing."""
        try:
            states = list(map(os.stat, [self.video_file] if self.video_file else self.frames))
        except OSError:
            return None
        marks = [(state.st_size, state.st_mtime_ns) for state in states]
        return hashlib.sha256(repr(marks).encode()).hexdigest()[:16] if marks else None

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
        """The first `length` frames."""
        frames = [self.frames[index] for index in range(min(length, len(self.frames)))]
        corners = None if self.corners is None else self.corners[:length]
        return replace(self, frames=frames, boxes=self.boxes[:length], corners=corners)

    def images(self, indices: Iterable[int] | None = None) -> Iterator[np.ndarray]:
        """The RGB frames at rising `indices`, by default all of them."""
        return (frame.image for frame in self.play(indices))

    def play(self, indices: Iterable[int] | None = None) -> Iterator[Frame]:
        """A user's footage is read as `track` reads it. A benchmark's image must not be damaged."""
        if self.video_file:
            footage = open_recording(self.video_file)
        elif self.kind == "own":
            footage = ImageFiles(self.frames, self.name)
        else:
            rate = self.rate or float(DEFAULT_RATE)
            wanted = range(len(self)) if indices is None else indices
            return (Frame(read_image(self.frames[n]), n / rate, n) for n in wanted)
        if indices is None:
            return islice(footage, len(self))
        return (next(footage.frames(Moment(number))) for number in indices)
