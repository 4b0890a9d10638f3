"""Which kind of footage a name stands for."""

import math
import re
from fractions import Fraction
from pathlib import Path

from followspot.errors import InputError
from followspot.footage.images import is_tiff
from followspot.footage.live import Camera
from followspot.footage.names import image_names
from followspot.footage.source import Footage
from followspot.footage.stills import ImageFiles, Stack
from followspot.footage.stream import Stream
from followspot.footage.video import Video

SLOWEST, FASTEST = 1e-6, 1e7  # frames a second


def open_footage(name: str | Path, fps: float | Fraction | None = None) -> Footage:
    """A file or folder; failing that a URL or pipe, or a camera's number or device.

    `fps` sets the rate, in place of the source's own clock if it has one.
    """
    rate = None if fps is None else _checked_rate(fps)
    path = Path(text := str(name).removeprefix("file://"))
    if re.match(r"\w+://", text) or path.is_fifo():
        return Stream(text, rate)
    if path.is_char_device() or (text.isdecimal() and not path.exists()):
        return Camera(text, rate)
    if path.is_dir():
        return ImageFiles([path / image for image in image_names(path)], str(path), rate)
    return Stack(path, rate) if is_tiff(path) else Video(path, rate)


def _checked_rate(fps: float | Fraction) -> Fraction:
    if not SLOWEST <= fps <= FASTEST:
        raise InputError(
            f"the rate must be from {SLOWEST:f} to {FASTEST:.0f} frames a second, not {fps}"
        )
    return Fraction(fps).limit_denominator(max(1001, math.ceil(1000 / fps)))
