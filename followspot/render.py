"""Drawing boxes on frames, and writing frames as H.264."""

from fractions import Fraction
from pathlib import Path
from typing import Self

import av
import cv2
import numpy as np
from av.video.reformatter import VideoReformatter

from followspot.boxes import Box
from followspot.errors import InputError
from followspot.tracker import Estimate

COLOURS = ((255, 214, 10), (10, 220, 255), (255, 90, 200), (120, 255, 90), (255, 140, 40))
LOST_COLOUR = (255, 60, 60)
VIDEO_SUFFIXES = (".mp4", ".mov", ".mkv")
TIME_BASE = Fraction(1, 90_000)
ENCODING = {"preset": "superfast", "tune": "zerolatency", "crf": "20"}  # it holds few frames
BT601 = 6  # FFmpeg's SMPTE170M: the matrix that its conversion from RGB uses


def draw_box(image: np.ndarray, box: Box, colour: tuple[int, int, int], label: str = "") -> None:
    thickness = max(2, round(min(image.shape[:2]) / 300))
    x, y, w, h = np.round(box).astype(int).tolist()
    cv2.rectangle(image, (x, y), (x + w, y + h), colour, thickness)
    if label:
        corner = max(x, 0), max(y - 2 * thickness, 7 * thickness)
        font = cv2.FONT_HERSHEY_SIMPLEX
        cv2.putText(image, label, corner, font, thickness / 4, colour, thickness // 2, cv2.LINE_AA)


def draw_estimates(image: np.ndarray, estimates: list[Estimate]) -> None:
    for target, estimate in enumerate(estimates):
        colour = LOST_COLOUR if estimate.lost else COLOURS[target % len(COLOURS)]
        name = f"#{target} " if len(estimates) > 1 else ""
        label = "lost" if estimate.lost else f"{estimate.score:.2f}"
        draw_box(image, estimate.box, colour, name + label)


class VideoWriter:
    """Each frame keeps its own time. An odd side gains one pixel, which players require."""

    def __init__(self, path: Path, rate: Fraction) -> None:
        if path.suffix.lower() not in VIDEO_SUFFIXES:
            raise InputError(
                f"cannot write {path}: its name must end in one of {', '.join(VIDEO_SUFFIXES)}"
            )
        self.container = av.open(str(path.absolute()), "w")
        self.stream = self.container.add_stream("libx264", rate, ENCODING)
        self.stream.pix_fmt, self.stream.time_base = "yuv420p", TIME_BASE
        self.stream.codec_context.time_base = TIME_BASE
        self.stream.codec_context.colorspace = BT601
        self.reformatter = VideoReformatter()
        self.last_pts = -1

    def write(self, image: np.ndarray, time: float) -> None:
        height, width = image.shape[:2]
        if height % 2 or width % 2:
            image = cv2.copyMakeBorder(image, 0, height % 2, 0, width % 2, cv2.BORDER_REPLICATE)
        if self.last_pts < 0:
            self.stream.height, self.stream.width = image.shape[:2]
        frame = av.VideoFrame.from_ndarray(image, "rgb24")
        frame = self.reformatter.reformat(frame, format="yuv420p")
        frame.pts = self.last_pts = max(self.last_pts + 1, round(time / TIME_BASE))
        frame.time_base = TIME_BASE
        self.container.mux(self.stream.encode(frame))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        with self.container:
            if self.last_pts >= 0:
                self.container.mux(self.stream.encode())
