"""The interface of every tracker."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np

from followspot.boxes import Box, checked_box
from followspot.errors import InputError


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
    _frame_size: tuple[int, int] | None = None

    def init(self, frame: np.ndarray, box: Iterable[float]) -> Estimate:
        """Start, or start again, from `box` (x, y, w, h) in an RGB or grey uint8 frame."""
        frame = as_rgb(frame)
        height, width = frame.shape[:2]
        first = checked_box(box, width, height)
        self._frame_size = width, height
        return Estimate(first, score=1.0, raw_score=self.start(frame, first))

    def update(self, frame: np.ndarray) -> Estimate:
        """Find the target in the next frame."""
        if self._frame_size is None:
            raise InputError("update was called before init")
        frame = as_rgb(frame)
        (height, width), (first_width, first_height) = frame.shape[:2], self._frame_size
        if (width, height) != self._frame_size:
            raise InputError(
                f"the frame size changed from {first_width}x{first_height} to {width}x{height}"
            )
        return self.step(frame)

    @abstractmethod
    def start(self, frame: np.ndarray, box: Box) -> float:
        """Learn the target, and give its raw score in this frame."""

    @abstractmethod
    def step(self, frame: np.ndarray) -> Estimate: ...

    def relocate(self, box: Box) -> None:  # noqa: B027
        """A hint that the target has moved to `box`, so the next search should start there."""


def as_rgb(frame: np.ndarray) -> np.ndarray:
    if not isinstance(frame, np.ndarray) or frame.dtype != np.uint8:
        kind = frame.dtype if isinstance(frame, np.ndarray) else type(frame).__name__
        raise InputError(f"a frame must be a uint8 array, not {kind}")
    if frame.ndim < 2 or frame.shape[2:] not in ((), (1,), (3,)) or not frame.size:
        raise InputError(f"a frame must be HxWx3 (RGB) or HxW (grey), not of shape {frame.shape}")
    return frame if frame.shape[2:] == (3,) else cv2.cvtColor(frame, cv2.COLOR_GRAY2RGB)
