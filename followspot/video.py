"""Frames from a video file or a folder of images, one at a time."""

from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

import av
import cv2
import numpy as np
from av.video.reformatter import VideoReformatter

from followspot.errors import InputError
from followspot.images import image_names, read_image

FOLDER_RATE = Fraction(30)
DECODING_THREADS = 3  # each holds frames
QUARTER_TURNS = {1: cv2.ROTATE_90_COUNTERCLOCKWISE, 2: cv2.ROTATE_180, 3: cv2.ROTATE_90_CLOCKWISE}


class Frame(NamedTuple):
    image: np.ndarray  # RGB, upright
    time: float  # seconds from the first frame


class Video:
    """A video file or a folder of frames. `length` is None where the file does not state it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.names: list[str] = []
        self.rate = FOLDER_RATE
        self.length: int | None
        if not path.exists():
            raise InputError(f"{path} does not exist")
        if path.is_dir():
            self.names = image_names(path)
            self.length = len(self.names)
            if not self.names:
                raise InputError(f"{path} holds no images")
            return
        with self._open() as container:
            stream = container.streams.video[0]
            self.length = stream.frames or None
            self.rate = stream.guessed_rate or FOLDER_RATE

    def __iter__(self) -> Iterator[Frame]:
        if self.names:
            for index, name in enumerate(self.names):
                yield Frame(read_image(self.path / name), float(index / self.rate))
        else:
            yield from self._decode()

    def _open(self) -> av.container.InputContainer:
        try:
            # An absolute path is never taken for a protocol, as "take:1.mp4" would be.
            container = av.open(str(self.path.absolute()), metadata_errors="replace")
        except av.FFmpegError as error:
            raise InputError(f"cannot open {self.path} as a video: {error.strerror}") from None
        if not container.streams.video:
            container.close()
            raise InputError(f"{self.path} has no video stream")
        return container

    def _decode(self) -> Iterator[Frame]:
        count, start, reformatter = 0, None, VideoReformatter()
        with self._open() as container:
            stream = container.streams.video[0]
            stream.thread_type, stream.thread_count = "AUTO", DECODING_THREADS
            try:
                for frame in container.decode(stream):
                    time = float(count / self.rate) if frame.pts is None else frame.time
                    start = time if start is None else start
                    image: np.ndarray = reformatter.reformat(frame, format="rgb24").to_ndarray()
                    if turns := round(frame.rotation / 90) % 4:
                        image = cv2.rotate(image, QUARTER_TURNS[turns])
                    yield Frame(image, time - start)
                    count += 1
            except av.FFmpegError as error:
                raise InputError(
                    f"cannot decode {self.path} after {count} frames: {error.strerror}"
                ) from None
        if not count:
            raise InputError(f"{self.path} holds no frame that can be decoded")
