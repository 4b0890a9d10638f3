"""Frames as trackers take them: RGB arrays, or pictures that become RGB only where read."""

import math
import weakref
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from copy import copy
from typing import Self

import cv2
import numpy as np

from followspot.errors import InputError
from followspot.tracking.levels import Levels

MAX_SIDE = 16384
ALIGNMENT = 32
STRIP_PIXELS = 400_000  # converted at a time, so that they stay in the cache
DEEP_TYPES = (np.uint16, np.int16)
Window = tuple[slice, slice]  # rows and columns


def check_size(width: int, height: int, what: object = "the frame") -> None:
    if max(width, height) > MAX_SIDE:
        raise InputError(f"{what} is {width}x{height}, and the limit is {MAX_SIDE} pixels a side")


_spare: deque[np.ndarray] = deque(maxlen=4)


def _recycled(shape: tuple[int, int, int]) -> np.ndarray:
    """As `np.empty`. Fresh memory takes longer to clear than a frame takes to convert."""
    memory = np.empty(0, np.uint8)
    with suppress(IndexError):
        memory = _spare.pop()
    if len(memory) != math.prod(shape):
        memory = np.empty(math.prod(shape), np.uint8)
    lent = np.frombuffer(memory.data, np.uint8)  # the base of every view, so it outlives them all
    weakref.finalize(lent, _spare.append, memory)
    return lent.reshape(shape)


class LazyImage:
    """`convert` gives the RGB pixels of a window, whose top left is a multiple of ALIGNMENT."""

    def __init__(
        self,
        width: int,
        height: int,
        convert: Callable[[Window], np.ndarray],
        by_windows: bool = True,
    ) -> None:
        self.shape, self.convert = (height, width, 3), convert
        self.by_windows = by_windows  # else a window costs as much as the whole
        self.buffers: list[np.ndarray] = []  # the first counts, should two threads make one each
        self.ready: list[tuple[int, int, int, int]] = []

    @property
    def pixels(self) -> np.ndarray:
        if not self.buffers:
            self.buffers.append(_recycled(self.shape))
        return self.buffers[0]

    def around(self, x: float, y: float, reach_x: float, reach_y: float) -> np.ndarray:
        """An array of the full size that is right near this point, and arbitrary elsewhere."""
        height, width, _ = self.shape
        left, right = _aligned(x - reach_x, x + reach_x, width)
        top, bottom = _aligned(y - reach_y, y + reach_y, height)
        if left >= right or top >= bottom:
            return self.pixels
        for done in self.ready:
            if done[0] <= left and done[1] <= top and right <= done[2] and bottom <= done[3]:
                return self.pixels
        large = 2 * (right - left) * (bottom - top) > width * height
        if large or len(self.ready) > 8 or not self.by_windows:
            return self.whole()
        window = np.s_[top:bottom, left:right]
        self.pixels[window] = self.convert(window)
        self.ready.append((left, top, right, bottom))
        return self.pixels

    def unconverted(self) -> Self:
        """A twin with RGB pixels of its own."""
        twin = copy(self)
        twin.buffers, twin.ready = [], []
        return twin

    def whole(self) -> np.ndarray:
        height, width, _ = self.shape
        if (0, 0, width, height) not in self.ready:
            rows = (
                max(STRIP_PIXELS // width // ALIGNMENT, 1) * ALIGNMENT
                if self.by_windows
                else height
            )
            for top in range(0, height, rows):
                window = np.s_[top : min(top + rows, height), 0:width]
                self.pixels[window] = self.convert(window)
            self.ready.append((0, 0, width, height))
        return self.pixels


Image = np.ndarray | LazyImage


def _aligned(low: float, high: float, limit: int) -> tuple[int, int]:
    first, last = int(low // ALIGNMENT), int(high // ALIGNMENT) + 1
    return max(first * ALIGNMENT, 0), min(last * ALIGNMENT, limit)


def whole(image: Image) -> np.ndarray:
    return image.whole() if isinstance(image, LazyImage) else image


def _check_array(frame: np.ndarray) -> None:
    if not isinstance(frame, np.ndarray) or frame.dtype.type not in (np.uint8, *DEEP_TYPES):
        kind = frame.dtype if isinstance(frame, np.ndarray) else type(frame).__name__
        raise InputError(f"a frame must be a uint8 array or a 16-bit one, not {kind}")
    if frame.ndim < 2 or frame.shape[2:] not in ((), (1,), (3,)) or not frame.size:
        raise InputError(
            f"a frame must be HxWx3 (colour) or HxW (grey), not of shape {frame.shape}"
        )
    check_size(frame.shape[1], frame.shape[0])


def levels_of(frame: Image) -> Levels | None:
    """The range of a 16-bit frame, by which `as_rgb` scales it and those after it."""
    if isinstance(frame, LazyImage):
        return None
    _check_array(frame)
    return None if frame.dtype == np.uint8 else Levels.of([frame])


def _rgb(values: np.ndarray, bgr: bool) -> np.ndarray:
    if values.shape[2:] != (3,):
        return cv2.cvtColor(values, cv2.COLOR_GRAY2RGB)
    return cv2.cvtColor(values, cv2.COLOR_BGR2RGB) if bgr else values


def scaled(frame: np.ndarray, levels: Levels, bgr: bool = False) -> LazyImage:
    """A frame of more than 8 bits."""
    height, width = frame.shape[:2]
    return LazyImage(width, height, lambda window: _rgb(levels.apply(frame[window]), bgr))


def as_rgb(frame: Image, bgr: bool = False, levels: Levels | None = None) -> Image:
    """A checked frame. One that needs converting or copying becomes lazy."""
    if isinstance(frame, LazyImage):
        return frame
    _check_array(frame)
    if frame.dtype != np.uint8:
        if levels is None:
            raise InputError("a 16-bit frame can only follow a 16-bit first frame")
        return scaled(frame, levels, bgr)
    height, width = frame.shape[:2]
    if frame.shape[2:] == (3,) and frame.strides[2] < 0:  # such as frame[..., ::-1]
        frame, bgr = frame[..., ::-1], not bgr
    if frame.shape[2:] != (3,) or bgr:
        return LazyImage(width, height, lambda window: _rgb(frame[window], bgr))
    return frame if frame.flags.c_contiguous else LazyImage(width, height, frame.__getitem__)
