"""FFmpeg's frames as a player shows them: upright, with square pixels, and in RGB."""

import re
import threading
from functools import cache, partial

import av
import cv2
import numpy as np
from av.video.reformatter import VideoReformatter

from followspot.footage.colour import Colour, tone_map
from followspot.footage.decoding import Decoded
from followspot.footage.geometry import Orientation, fit
from followspot.tracking.frames import LazyImage, Window, check_size, scaled
from followspot.tracking.levels import Levels


@cache
def _planar(name: str) -> tuple[str, int] | None:
    """The 8-bit kin and the depth of a format whose planes can be cut into windows."""
    match = re.fullmatch(r"yuvj?(420|422|444)p(?:(10|12)le)?", name)
    return (f"yuv{match[1]}p", int(match[2] or 8)) if match else None


def planes_of(frame: av.VideoFrame, kind: type = np.uint8) -> list[np.ndarray]:
    """Views of a planar frame's values."""
    views = []
    for plane in frame.planes:
        rows: np.ndarray = np.frombuffer(memoryview(plane), kind).reshape(plane.height, -1)
        views.append(rows[:, : plane.width])
    return views


def is_deep(pixels: av.VideoFormat | None) -> bool:
    """Whether the values are measurements, as in grey of over 8 bits, and not graded video."""
    if pixels is None:
        return False
    bits = pixels.components[0].bits
    return (pixels.name.startswith("gray") and bits > 8) or (pixels.is_rgb and bits >= 16)


def deep_values(frame: av.VideoFrame) -> np.ndarray:
    real = frame.format.components[0].bits == 32 or "f16" in frame.format.name
    grey, colour = ("grayf32le", "gbrpf32le") if real else ("gray16le", "rgb48le")
    values: np.ndarray = frame.to_ndarray(format=colour if frame.format.is_rgb else grey)
    return values


class Converter:
    """Every frame gets the size and the orientation of the first."""

    def __init__(self, first: Decoded, label: str, levels: Levels | None = None) -> None:
        matrix = first.frame.side_data.get("DISPLAYMATRIX")
        self.orientation = Orientation.of(bytes(matrix)) if matrix else Orientation()
        self.label, self.levels = label, levels
        self.size = first.square_size  # before it is turned
        check_size(*self.size, label)
        self.reformatter, self.lock = VideoReformatter(), threading.Lock()

    @property
    def shown(self) -> tuple[int, int]:
        return self.orientation.size(*self.size)

    def picture(self, decoded: Decoded) -> LazyImage:
        frame = decoded.frame
        check_size(frame.width, frame.height, f"a frame of {self.label}")
        colour, even = Colour.of(frame), not (frame.width % 2 or frame.height % 2)
        if even and self._fits(decoded) and _planar(frame.format.name):
            return Picture(frame, colour, self)
        return LazyImage(*self.shown, partial(self._whole, decoded, colour), by_windows=False)

    def window(self, frame: av.VideoFrame, colour: Colour, window: Window) -> np.ndarray:
        rows, columns = self.orientation.stored(window, *self.shown)
        return self.orientation.show(self._rgb(_cut(frame, rows, columns), colour))

    def _fits(self, decoded: Decoded) -> bool:
        return (decoded.frame.width, decoded.frame.height) == decoded.square_size == self.size

    def _whole(self, decoded: Decoded, colour: Colour, window: Window) -> np.ndarray:
        frame = decoded.frame
        if is_deep(frame.format):
            values = deep_values(frame)
            self.levels = self.levels or Levels.of([values])
            image = scaled(values, self.levels).whole()
        else:
            image = self._rgb(frame, colour)
        if not self._fits(decoded):
            image = fit(image, *self.size, decoded.aspect)
        return self.orientation.show(image)[window]

    def _rgb(self, frame: av.VideoFrame, colour: Colour) -> np.ndarray:
        with self.lock:
            if frame.format.name.startswith(("yuv", "nv", "uyvy", "yuyv")):
                colour.tag(frame)
            rgb = self.reformatter.reformat(frame, format="rgb24", threads=1)
        image: np.ndarray = rgb.to_ndarray()
        return tone_map(image, colour) if colour.is_hdr else image


class Picture(LazyImage):
    """A decoded frame. Converting all of it costs more than tracking does, so it stays lazy."""

    def __init__(self, stored: av.VideoFrame, colour: Colour, converter: Converter) -> None:
        super().__init__(*converter.shown, partial(converter.window, stored, colour))
        self.stored, self.colour, self.orientation = stored, colour, converter.orientation

    def yuv(self) -> av.VideoFrame:
        """An upright yuv420p copy, which is not tone-mapped."""
        copy = av.VideoFrame(self.shape[1], self.shape[0], "yuv420p")
        self.colour.tag(copy)
        for source, target in zip(_values(self.stored), planes_of(copy), strict=True):
            values = self.orientation.show(_eight_bits(source, self.stored))
            if values.shape != target.shape:
                values = cv2.resize(values, target.shape[::-1], interpolation=cv2.INTER_AREA)
            target[:] = values
        return copy


def detached(decoded: Decoded) -> Decoded:
    """A copy to hold on to. A decoder frees none of its frames' memory while one of them lives."""
    frame = decoded.frame
    if not _planar(frame.format.name):
        return decoded
    copy = av.VideoFrame(frame.width, frame.height, frame.format.name)
    Colour.of(frame).tag(copy)
    for source, target in zip(_values(frame), _values(copy), strict=True):
        target[:] = source
    return decoded._replace(frame=copy)


def _depth(frame: av.VideoFrame) -> int:
    return frame.format.components[0].bits


def _values(frame: av.VideoFrame) -> list[np.ndarray]:
    return planes_of(frame, np.uint8 if _depth(frame) == 8 else np.uint16)


def _eight_bits(values: np.ndarray, frame: av.VideoFrame) -> np.ndarray:
    if values.dtype == np.uint8:
        return values
    return cv2.convertScaleAbs(values, alpha=2.0 ** (8 - _depth(frame)))


def _cut(frame: av.VideoFrame, rows: slice, columns: slice) -> av.VideoFrame:
    """An 8-bit frame of this window, whose edges are even."""
    width, height = columns.stop - columns.start, rows.stop - rows.start
    planar = _planar(frame.format.name)
    assert planar
    if (width, height, 8) == (frame.width, frame.height, planar[1]):
        return frame
    part = av.VideoFrame(width, height, planar[0])
    for source, target in zip(_values(frame), planes_of(part), strict=True):
        top = rows.start * len(target) // height
        left = columns.start * target.shape[1] // width
        values = source[top : top + len(target), left : left + target.shape[1]]
        target[:] = _eight_bits(values, frame)
    return part
