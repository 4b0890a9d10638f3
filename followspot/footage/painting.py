"""Pictures for an encoder. Only the windows that are painted on go through RGB."""

from collections.abc import Callable, Iterable

import av
import cv2
import numpy as np
from av.video.reformatter import VideoReformatter

from followspot.footage.colour import Colour
from followspot.footage.pictures import Picture, planes_of
from followspot.tracking.frames import ALIGNMENT, Image, Window, whole


class Painter:
    """It gives yuv420p frames, all in the colour space of the first."""

    def __init__(self) -> None:
        self.colour: Colour | None = None
        self.canvas = np.empty(0, np.uint8)
        self.reformatter = VideoReformatter()

    def from_rgb(self, image: np.ndarray) -> av.VideoFrame:
        colour = self.colour = self.colour or Colour()
        height, width = image.shape[:2]
        if height % 2 or width % 2:
            image = cv2.copyMakeBorder(image, 0, height % 2, 0, width % 2, cv2.BORDER_REPLICATE)
        rgb = av.VideoFrame.from_numpy_buffer(np.ascontiguousarray(image), "rgb24")
        frame = self.reformatter.reformat(
            rgb,
            format="yuv420p",
            dst_colorspace=colour.matrix,
            dst_color_range=colour.range,
            threads=1,
        )
        colour.tag(frame)
        return frame

    def painted(
        self,
        picture: Image,
        windows: Iterable[Window],
        paint: Callable[[np.ndarray], object] | None,
    ) -> av.VideoFrame:
        if isinstance(picture, Picture) and picture.colour.can_be_kept:
            self.colour = self.colour or picture.colour
            if self.colour == picture.colour:
                frame = picture.yuv()
                if paint:
                    self._paint(picture, _merged(windows, frame.width, frame.height), paint, frame)
                return frame
        image = whole(picture)
        if paint:
            paint(image := image.copy())  # a tracker may still hold the picture
        return self.from_rgb(image)

    def _paint(
        self,
        picture: Picture,
        windows: list[Window],
        paint: Callable[[np.ndarray], object],
        frame: av.VideoFrame,
    ) -> None:
        if self.canvas.shape != picture.shape:
            self.canvas = np.zeros(picture.shape, np.uint8)
        for window in windows:
            self.canvas[window] = picture.convert(window)
        paint(self.canvas)
        planes = planes_of(frame)
        for rows, columns in windows:
            parts = planes_of(self.from_rgb(self.canvas[rows, columns]))
            for plane, part, step in zip(planes, parts, (1, 2, 2), strict=True):
                top, left = rows.start // step, columns.start // step
                plane[top : top + part.shape[0], left : left + part.shape[1]] = part


def _merged(windows: Iterable[Window], width: int, height: int) -> list[Window]:
    """Aligned windows inside the frame that cover these, and do not overlap."""
    tiles = np.zeros((-(-height // ALIGNMENT), -(-width // ALIGNMENT)), np.uint8)
    for window in windows:
        tiles[tuple(map(_tiles, window, (height, width)))] = 1
    while True:
        boxes = cv2.connectedComponentsWithStats(tiles, connectivity=4)[2][1:].tolist()
        if all(w * h == area for _, _, w, h, area in boxes):
            break
        for x, y, w, h, _ in boxes:
            tiles[y : y + h, x : x + w] = 1
    return [(_pixels(y, h, height), _pixels(x, w, width)) for x, y, w, h, _ in boxes]


def _tiles(pixels: slice, limit: int) -> slice:
    start, stop = max(pixels.start or 0, 0), limit if pixels.stop is None else max(pixels.stop, 0)
    return slice(int(start // ALIGNMENT), int(-(-stop // ALIGNMENT)))


def _pixels(first: int, count: int, limit: int) -> slice:
    return slice(first * ALIGNMENT, min((first + count) * ALIGNMENT, limit))
