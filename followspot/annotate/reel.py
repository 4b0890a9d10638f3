"""The frames that the page shows, and that its runs start from."""

from collections.abc import Generator
from contextlib import closing
from functools import lru_cache

import cv2
import numpy as np

from followspot.footage.source import Footage, Frame
from followspot.jobs.replay import size_of
from followspot.jobs.span import frames_of
from followspot.tracking.frames import LazyImage

HELD_PIXELS = 50_000_000  # in the frames that were shown last
HEAD_START = 3  # the page has fetched a frame and two on each side, so these need no seek
JPEG_QUALITY = 88


class Reel:
    def __init__(self, footage: Footage) -> None:
        self.footage, self.size = footage, size_of(footage)
        self.numbers = range(footage.length or 0)
        self.times = np.array([footage.time_of(number) for number in self.numbers])
        room = min(max(HELD_PIXELS // (self.size[0] * self.size[1]), 2 * HEAD_START), 64)
        self._held = lru_cache(room)(footage.frame_at)

    def frame(self, number: int) -> Frame:
        """With pixels of its own, as several threads may read it."""
        frame = self._held(number)
        if isinstance(frame.picture, LazyImage):
            return frame._replace(picture=frame.picture.unconverted())
        return frame

    def frames(self, numbers: range, shown: bool) -> Generator[Frame, None, None]:
        """`shown` says that the page is at the first of them."""
        held = HEAD_START if shown else 0
        yield from map(self.frame, numbers[:held])
        with closing(frames_of(self.footage, numbers[held:])) as rest:
            yield from rest

    def jpeg(self, number: int, shrink: int) -> bytes:
        image = self.frame(number).image
        if shrink > 1:
            size = [max(side // shrink, 1) for side in self.size]
            image = cv2.resize(image, size, interpolation=cv2.INTER_AREA)
        bgr = cv2.cvtColor(image, cv2.COLOR_RGB2BGR)
        return cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])[1].tobytes()
