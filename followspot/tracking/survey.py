"""The interface of a tracker that shows its work, so that another part can judge and steer it."""

from abc import abstractmethod
from typing import NamedTuple

import numpy as np

from followspot.tracking.frames import Image
from followspot.tracking.target import Target
from followspot.tracking.tracker import Tracker


class Survey(NamedTuple):
    """One look at a square of a frame, as S x S cells, row by row."""

    pixels: np.ndarray  # (P, P, 3)
    features: np.ndarray  # (S, S, C)
    logits: np.ndarray  # (S * S,)
    scores: np.ndarray  # (S * S,), from 0 to 1
    boxes: np.ndarray  # (4, S * S): centre x, centre y, w and h, in the frame
    corner: np.ndarray  # the square's top left in the frame
    side: float
    first_cell: float  # how far the first cell's centre is from the corner, in cells

    def shows(self, point: complex) -> bool:
        """Whether an object at x + iy in the frame would be well inside the square."""
        left, top = self.corner.tolist()
        offset = (point - complex(left, top)) / self.side - (0.5 + 0.5j)
        return max(abs(offset.real), abs(offset.imag)) < 0.36


class Surveyor(Tracker):
    calibration: dict[str, float]  # what was stored with the weights, if anything
    target: Target
    first_survey: Survey  # of the frame that `init` got

    @abstractmethod
    def survey(self, frame: Image, centre: np.ndarray, zoom: float, narrow: bool = False) -> Survey:
        """A narrow one covers less and is faster."""

    @abstractmethod
    def merits(self, survey: Survey) -> np.ndarray:
        """The cells' scores, lowered for boxes that are far from, or unlike, the last one."""

    @abstractmethod
    def accept(self, survey: Survey, cell: int) -> None:
        """Move the target to this cell's box."""

    @abstractmethod
    def refresh(self, frame: Image) -> None:
        """The target's box is right in this frame, so its look is worth remembering."""
