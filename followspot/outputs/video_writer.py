"""Writing frames as H.264, which browsers play."""

from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from fractions import Fraction
from pathlib import Path
from typing import Self

import av
import numpy as np

from followspot.errors import InputError
from followspot.footage.colour import Colour
from followspot.footage.painting import Painter
from followspot.footage.source import Frame, Sound
from followspot.outputs.soundtrack import Soundtrack
from followspot.tracking.frames import Window

VIDEO_SUFFIXES = (".mp4", ".mov", ".mkv")
TIME_BASE = Fraction(1, 90_000)
ENCODING = {"preset": "superfast", "tune": "zerolatency", "crf": "20"}  # it holds few frames
# The file is playable as it grows, and becomes a plain MP4 when it is closed.
MP4 = {"movflags": "hybrid_fragmented+delay_moov", "frag_duration": "1000000", "use_editlist": "1"}
BACKLOG = 4  # frames that may wait for the encoder


def check_video_name(path: Path) -> None:
    if path.suffix.lower() not in VIDEO_SUFFIXES:
        raise InputError(
            f"cannot write {path}: its name must end in one of {', '.join(VIDEO_SUFFIXES)}"
        )


class VideoWriter:
    """Each frame keeps its own time, from the first. An odd side gains a pixel, as players need.

    `sound` is a footage's, and times are on that footage's clock. Frames are encoded in another
    thread, so an error may come from a later call or from `close`.
    """

    def __init__(self, path: Path, rate: Fraction, sound: Sound | None = None) -> None:
        check_video_name(path)
        options = {} if path.suffix.lower() == ".mkv" else MP4
        self.container = av.open(
            str(path.absolute()), "w", container_options=options | {"flush_packets": "1"}
        )
        self.stream = self.container.add_stream("libx264", rate, ENCODING)
        self.stream.time_base = self.stream.codec_context.time_base = TIME_BASE
        self.interval, self.sound = float(1 / rate), sound
        self.painter, self.encoder = Painter(), ThreadPoolExecutor(1)
        self.backlog: deque[Future[None]] = deque()
        self.origin, self.last_pts = 0.0, -1
        self.soundtrack: Soundtrack | None = None

    def write(self, image: np.ndarray, time: float) -> None:
        """An RGB image, which the caller may change afterwards."""
        self._submit(self.painter.from_rgb(image), time)

    def write_frame(
        self,
        frame: Frame,
        windows: Iterable[Window] = (),
        paint: Callable[[np.ndarray], object] | None = None,
    ) -> None:
        """The frame, with what `paint` does to it inside `windows`. The frame itself is kept.

        `paint` changes an RGB array of the frame's size in place. It may read and change only
        the windows, since only they are converted. They may overlap or leave the frame.
        """
        self._submit(self.painter.painted(frame.picture, windows, paint), frame.time)

    def _submit(self, picture: av.VideoFrame, time: float) -> None:
        while len(self.backlog) >= BACKLOG:
            self.backlog.popleft().result()
        self.backlog.append(self.encoder.submit(self._encode, picture, time))

    def _encode(self, picture: av.VideoFrame, time: float) -> None:
        if self.last_pts < 0:
            self._begin(picture, time)
        elapsed = time - self.origin
        picture.pts = self.last_pts = max(self.last_pts + 1, round(elapsed / TIME_BASE))
        picture.time_base = TIME_BASE
        self._mux(self.stream.encode(picture))
        if self.soundtrack:
            self.soundtrack.copy_until(elapsed + self.interval)

    def _begin(self, picture: av.VideoFrame, time: float) -> None:
        encoder = self.stream.codec_context
        encoder.width, encoder.height, encoder.pix_fmt = picture.width, picture.height, "yuv420p"
        Colour.of(picture).tag(encoder)
        self.origin = time
        self.soundtrack = Soundtrack(self.sound, time, self.container) if self.sound else None

    def _mux(self, packets: list[av.Packet]) -> None:
        for packet in packets:
            packet.duration = round(self.interval / TIME_BASE)  # or the last frame would not show
            self.container.mux(packet)

    def close(self) -> None:
        with self.container:
            self.encoder.shutdown()
            while self.backlog:
                self.backlog.popleft().result()
            if self.last_pts >= 0:
                self._mux(self.stream.encode())
            if self.soundtrack:
                self.soundtrack.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
