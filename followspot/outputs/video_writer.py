"""Writing frames as H.264, which browsers play."""

from fractions import Fraction
from pathlib import Path
from typing import Self

import av
import cv2
import numpy as np
from av.video.reformatter import VideoReformatter

from followspot.errors import InputError
from followspot.outputs.soundtrack import Soundtrack

VIDEO_SUFFIXES = (".mp4", ".mov", ".mkv")
TIME_BASE = Fraction(1, 90_000)
ENCODING = {"preset": "superfast", "tune": "zerolatency", "crf": "20"}  # it holds few frames
BT601 = 6  # FFmpeg's SMPTE170M: the matrix that its conversion from RGB uses
# The file is playable as it grows, and becomes a plain MP4 when it is closed.
MP4 = {"movflags": "hybrid_fragmented+delay_moov", "frag_duration": "1000000", "use_editlist": "1"}


def check_video_name(path: Path) -> None:
    if path.suffix.lower() not in VIDEO_SUFFIXES:
        raise InputError(
            f"cannot write {path}: its name must end in one of {', '.join(VIDEO_SUFFIXES)}"
        )


class VideoWriter:
    """Each frame keeps its own time, from the first. An odd side gains a pixel, as players need.

    `sound` is a video whose sound is copied. The times of `write` are counted in that video.
    """

    def __init__(self, path: Path, rate: Fraction, sound: Path | None = None) -> None:
        check_video_name(path)
        options = {} if path.suffix.lower() == ".mkv" else MP4
        self.container = av.open(
            str(path.absolute()), "w", container_options=options | {"flush_packets": "1"}
        )
        self.stream = self.container.add_stream("libx264", rate, ENCODING)
        self.stream.pix_fmt, self.stream.time_base = "yuv420p", TIME_BASE
        self.stream.codec_context.time_base = TIME_BASE
        self.stream.codec_context.colorspace = BT601
        self.reformatter, self.interval = VideoReformatter(), float(1 / rate)
        self.sound, self.last_pts = sound, -1
        self.soundtrack: Soundtrack | None = None

    def write(self, image: np.ndarray, time: float) -> None:
        height, width = image.shape[:2]
        if height % 2 or width % 2:
            image = cv2.copyMakeBorder(image, 0, height % 2, 0, width % 2, cv2.BORDER_REPLICATE)
        if self.last_pts < 0:
            self.stream.height, self.stream.width = image.shape[:2]
            self.origin = time
            self.soundtrack = Soundtrack(self.sound, time, self.container) if self.sound else None
        frame = av.VideoFrame.from_numpy_buffer(np.ascontiguousarray(image), "rgb24")
        frame = self.reformatter.reformat(frame, format="yuv420p")
        frame.pts = self.last_pts = max(self.last_pts + 1, round((time - self.origin) / TIME_BASE))
        frame.time_base = TIME_BASE
        self._mux(self.stream.encode(frame))
        if self.soundtrack:
            self.soundtrack.copy_until(time - self.origin + self.interval)

    def _mux(self, packets: list[av.Packet]) -> None:
        for packet in packets:
            packet.duration = round(self.interval / TIME_BASE)  # or the last frame would not show
            self.container.mux(packet)

    def close(self) -> None:
        with self.container:
            if self.last_pts >= 0:
                self._mux(self.stream.encode())
            if self.soundtrack:
                self.soundtrack.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
