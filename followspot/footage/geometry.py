"""Turning, mirroring and fitting pictures."""

from typing import NamedTuple, Self

import cv2
import numpy as np

from followspot.tracking.frames import Window

FLIP_CODES = {(True, False): 1, (False, True): 0, (True, True): -1}  # OpenCV's


class Orientation(NamedTuple):
    """What a player does to a stored picture, in this order."""

    transposed: bool = False
    flip_x: bool = False
    flip_y: bool = False

    @classmethod
    def of(cls, matrix: bytes) -> Self:
        """From a display matrix, which takes (x, y) to (a x + c y, b x + d y)."""
        a, b, _, c, d = np.frombuffer(matrix, np.int32)[:5].tolist()
        return cls(True, c < 0, b < 0) if abs(b) > abs(a) else cls(False, a < 0, d < 0)

    def size(self, width: int, height: int) -> tuple[int, int]:
        """From stored to shown, or back."""
        return (height, width) if self.transposed else (width, height)

    def show(self, stored: np.ndarray) -> np.ndarray:
        image = cv2.transpose(stored) if self.transposed else stored
        code = FLIP_CODES.get((self.flip_x, self.flip_y))
        return image if code is None else cv2.flip(image, code)

    def stored(self, window: Window, width: int, height: int) -> Window:
        """Where a window of the shown picture, which has this size, is stored."""
        rows, columns = window
        if self.flip_x:
            columns = slice(width - columns.stop, width - columns.start)
        if self.flip_y:
            rows = slice(height - rows.stop, height - rows.start)
        return (columns, rows) if self.transposed else (rows, columns)


def fit(image: np.ndarray, width: int, height: int, aspect: float = 1.0) -> np.ndarray:
    """The RGB image, whose pixels are `aspect` times as wide as high, centred between bars."""
    own_width, own_height = image.shape[1] * aspect, image.shape[0]
    zoom = min(width / own_width, height / own_height)
    inner = max(round(own_width * zoom), 1), max(round(own_height * zoom), 1)
    method = cv2.INTER_AREA if zoom < 0.75 else cv2.INTER_LINEAR
    if width - inner[0] < 2 and height - inner[1] < 2:
        return cv2.resize(image, (width, height), interpolation=method)
    image = cv2.resize(image, inner, interpolation=method)
    left, top = (width - inner[0]) // 2, (height - inner[1]) // 2
    right, bottom = width - inner[0] - left, height - inner[1] - top
    return cv2.copyMakeBorder(image, top, bottom, left, right, cv2.BORDER_CONSTANT)
