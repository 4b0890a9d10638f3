"""A virtual camera that pans inside the frame, planned with the whole path in view."""

import math
import re

import numpy as np

from followspot.errors import InputError
from followspot.outputs.labels import Size
from followspot.tracking.frames import Window
from followspot.tracks.smoothing import interpolate, smooth
from followspot.tracks.tracks import Tracks

SMOOTHING = 0.5 * 0.8 ** np.arange(10)  # seconds: each pass rounds what the last one clipped
HEADROOM = 0.1  # of the view, kept between the targets and its edge where there is room
SMALLEST_SIDE = 16


def view_size(aspect: str, frame: Size, zoom: float) -> Size:
    """The largest view of this W:H in the frame, over `zoom`. Its sides are even, for players."""
    parts = re.fullmatch(r"\s*(\d*\.?\d+)\s*[:x/]\s*(\d*\.?\d+)\s*", str(aspect))
    if not parts or not all(0 < float(part) < math.inf for part in parts.groups()):
        raise InputError(f"the aspect {aspect!r} is not W:H, such as 9:16")
    shape = np.array(parts.groups(), float)
    exact = shape * (frame / shape).min() / zoom
    width, height = (
        np.minimum(2 * np.round(exact / 2), np.array(frame) // 2 * 2).astype(int).tolist()
    )
    if min(width, height) < SMALLEST_SIDE:
        raise InputError(f"the view would be only {width}x{height} pixels")
    return width, height


class Camera:
    """It keeps the targets in view, and glides from where they were lost to where they return."""

    def __init__(self, tracks: Tracks, frame: Size, view: Size, rate: float) -> None:
        found = np.concatenate([track.records[~track.lost] for track in tracks.values()])
        if not len(found):
            raise InputError("there is nothing to follow: every row is lost")
        frames, places = np.unique(found["frame"], return_inverse=True)
        low, high = np.full((len(frames), 2), np.inf), np.full((len(frames), 2), -np.inf)
        np.minimum.at(low, places, found["box"][:, :2])
        np.maximum.at(high, places, found["box"][:, :2] + found["box"][:, 2:])
        every = np.arange(frames[0], frames[-1] + 1)
        low, high = interpolate(every, frames, low), interpolate(every, frames, high)

        centred, room = (low + high - view) / 2, np.subtract(frame, view)
        slack = np.abs((1 - 2 * HEADROOM) * np.array(view) - (high - low)) / 2
        slack = np.minimum(slack, np.abs(view - (high - low)) / 2)
        least, most = np.clip(centred - slack, 0, room), np.clip(centred + slack, 0, room)
        corners = np.clip(centred, 0, room)
        for width in SMOOTHING:
            corners = np.clip(smooth(every / rate, corners, width)[0], least, most)
        self.first, self.view = int(frames[0]), view
        self.corners = np.round(corners).astype(int)  # so that no pixel is resampled

    def window(self, number: int) -> Window:
        left, top = self.corners[np.clip(number - self.first, 0, len(self.corners) - 1)].tolist()
        return np.s_[top : top + self.view[1], left : left + self.view[0]]
