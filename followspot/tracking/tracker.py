"""The interface of every tracker."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from followspot.boxes import Box, checked_box
from followspot.errors import InputError
from followspot.tracking.frames import Image, as_rgb, levels_of, whole
from followspot.tracking.levels import Levels


@dataclass(frozen=True, slots=True)
class Estimate:
    """Where the target is in one frame.

    `score` is a confidence from 0 to 1 and `raw_score` the network's own logit.
    `keyframe` says that the network ran on this frame.
    """

    box: Box
    score: float
    raw_score: float
    lost: bool = False
    keyframe: bool = True


class Tracker(ABC):
    """Follows one object. Subclasses implement `start` and `step`, whose input is checked."""

    seed: int | None = None  # `init` starts from it; None if no random numbers are drawn
    only_crops = False  # `step` reads frames through `crop` alone, so they may stay lazy
    _frame_size: tuple[int, int] | None = None
    _levels: Levels | None = None  # of the first frame, if that has 16 bits

    def init(self, frame: Image, box: Iterable[float]) -> Estimate:
        """Start, or start again, from `box` (x, y, w, h) in an RGB or grey frame."""
        levels = levels_of(frame)
        frame = whole(as_rgb(frame, levels=levels))
        height, width = frame.shape[:2]
        first = checked_box(box, width, height)
        self._frame_size, self._levels = (width, height), levels
        return Estimate(first, score=1.0, raw_score=self.start(frame, first))

    def update(self, frame: Image) -> Estimate:
        """Find the target in the next frame."""
        if self._frame_size is None:
            raise InputError("update was called before init")
        frame = as_rgb(frame, levels=self._levels)
        (height, width), (first_width, first_height) = frame.shape[:2], self._frame_size
        if (width, height) != self._frame_size:
            raise InputError(
                f"the frame size changed from {first_width}x{first_height} to {width}x{height}"
            )
        return self.step(frame if self.only_crops else whole(frame))

    @abstractmethod
    def start(self, frame: np.ndarray, box: Box) -> float:
        """Learn the target, and give its raw score in this frame."""

    @abstractmethod
    def step(self, frame: Image) -> Estimate: ...

    def relocate(self, box: Box) -> None:  # noqa: B027
        """A hint that the target has moved to `box`, so the next search should start there."""

    def skip(self) -> None:  # noqa: B027
        """A frame went by that this tracker was not shown."""

    def avoid(self, boxes: list[Box]) -> None:  # noqa: B027
        """A hint that these boxes, of the last frame or the next, hold other objects."""

    def beware(self, looks: list[np.ndarray]) -> None:  # noqa: B027
        """A hint for the next frame: the `looks` of a group's nearest other targets."""

    @property
    def looks(self) -> list[np.ndarray]:
        """What another tracker of this kind can know the target by. The arrays never change."""
        return []

    def concede(self) -> None:  # noqa: B027
        """The last estimate was on an object that another target fits better."""

    @property
    def needs_keyframe(self) -> bool:
        """Whether it would be risky to skip the next frame."""
        return False
