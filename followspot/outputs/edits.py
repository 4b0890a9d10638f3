"""Changes to a frame that are confined to windows, so that the rest is never converted."""

import math
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from followspot.footage.source import Frame
from followspot.tracking.frames import Image, Window
from followspot.tracks.rows import Rows


class Edit(NamedTuple):
    window: Window
    paint: Callable[[np.ndarray], object]  # changes the window's RGB pixels in place


Painter = Callable[[Frame, Rows], Iterable[Edit]]


def window_of(edges: Iterable[float], shape: tuple[int, ...]) -> Window | None:
    """The pixels of a frame that left, top, right and bottom touch, if there are any."""
    left, top, right, bottom = edges
    rows = slice(max(math.floor(top), 0), min(math.ceil(bottom), shape[0]))
    columns = slice(max(math.floor(left), 0), min(math.ceil(right), shape[1]))
    return (rows, columns) if rows.start < rows.stop and columns.start < columns.stop else None


def apply(image: np.ndarray, edits: Iterable[Edit]) -> np.ndarray:
    for window, paint in edits:
        paint(image[window])
    return image


def edited(frame: Frame, edits: list[Edit]) -> Image:
    return apply(frame.image.copy(), edits) if edits else frame.picture  # a tracker may hold it
