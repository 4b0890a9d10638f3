"""FFmpeg's frames as a player shows them: upright, with square pixels, and in RGB."""

import threading
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from typing import Any

import av
import cv2
import numpy as np
from av.video.reformatter import VideoReformatter

from followspot.errors import InputError
from followspot.footage.source import DEFAULT_RATE, Frame, Moment
from followspot.tracking.frames import Image, LazyImage, Window, check_size

DECODING_THREADS = 3  # each holds frames
QUARTER_TURNS = {1: cv2.ROTATE_90_COUNTERCLOCKWISE, 2: cv2.ROTATE_180, 3: cv2.ROTATE_90_CLOCKWISE}
TIMEOUT = 15  # seconds that a stream may be silent


def open_container(place: str, label: str) -> av.container.InputContainer:
    try:
        timeout = TIMEOUT if "://" in place else None
        container = av.open(place, timeout=timeout)
    except av.FFmpegError as error:
        raise InputError(f"cannot open {label} as a video: {error.strerror}") from None
    try:
        if not container.streams.video or not container.streams.video[0].codec_context:
            raise InputError(f"{label} has no video stream that can be decoded")
        check_size(container.streams.video[0].width, container.streams.video[0].height, label)
    except InputError:
        container.close()
        raise
    return container


def frame_rate(container: av.container.InputContainer) -> Fraction:
    return container.streams.video[0].guessed_rate or DEFAULT_RATE


def decode(
    container: av.container.InputContainer, label: str, start: Moment, live: bool = False
) -> Iterator[Frame]:
    """Closes the container at the end. Every frame gets the size of the first."""
    count, rate, stream = 0, frame_rate(container), container.streams.video[0]
    stream.thread_type = "SLICE" if live else "AUTO"  # frame threads would add delay
    stream.thread_count = DECODING_THREADS
    with container:
        try:
            for frame in container.decode(stream):
                time = float(count / rate) if frame.pts is None else frame.time
                if count == 0:
                    width = round(frame.width * (stream.sample_aspect_ratio or 1))
                    check_size(width, frame.height, label)
                    origin, converter = time, Converter(width, frame.height, frame.rotation)
                if start.reached(count, time - origin):
                    yield Frame(converter.picture(frame), time - origin, count)
                count += 1
        except av.FFmpegError as error:
            raise InputError(
                f"cannot decode {label} after {count} frames: {error.strerror}"
            ) from None
    if not count:
        raise InputError(f"{label} holds no frame that can be decoded")


class Converter:
    """Converting a whole frame costs more than tracking does, so common formats stay lazy."""

    def __init__(self, width: int, height: int, rotation: float) -> None:
        self.size, self.turns = (width, height), round(rotation / 90) % 4
        self.reformatter, self.lock = VideoReformatter(), threading.Lock()

    def picture(self, frame: av.VideoFrame) -> Image:
        width, height = self.size
        plain = frame.format.name in ("yuv420p", "yuvj420p") and not (width % 2 or height % 2)
        if not plain or (frame.width, frame.height) != self.size:
            return self._rgb(frame, *self.size)
        shown = (height, width) if self.turns % 2 else self.size
        return LazyImage(*shown, partial(self._window, frame))

    def _rgb(self, frame: av.VideoFrame, width: int, height: int) -> np.ndarray:
        with self.lock:
            rgb = self.reformatter.reformat(frame, width, height, "rgb24", threads=1)
        image: np.ndarray = rgb.to_ndarray()
        return cv2.rotate(image, QUARTER_TURNS[self.turns]) if self.turns else image

    def _window(self, frame: av.VideoFrame, window: Window) -> np.ndarray:
        (top, bottom), (left, right) = ((part.start, part.stop) for part in window)
        for turn in range(self.turns, 0, -1):
            height = self.size[1 - turn % 2]
            left, top, right, bottom = height - bottom, left, height - top, right
        width, height = right - left, bottom - top
        if (width, height) == self.size:
            return self._rgb(frame, width, height)
        part = av.VideoFrame(width, height, frame.format.name)
        part.colorspace, part.color_range = frame.colorspace, frame.color_range
        for source, target, step in zip(_planes(frame), _planes(part), (1, 2, 2), strict=True):
            values = source[top // step : bottom // step, left // step : right // step]
            target[: height // step, : width // step] = values
        return self._rgb(part, width, height)


def _planes(frame: av.VideoFrame) -> list[np.ndarray]:
    planes: list[Any] = list(frame.planes)
    return [np.frombuffer(plane, np.uint8).reshape(-1, plane.line_size) for plane in planes]
