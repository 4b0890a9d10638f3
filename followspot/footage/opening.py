"""Which kind of footage a name stands for."""

import re
from pathlib import Path

from followspot.footage.live import Camera, Stream
from followspot.footage.source import Footage
from followspot.footage.video import Video


def open_footage(name: str) -> Footage:
    """A file or folder; failing that a URL or pipe, or a camera's number or device."""
    path = Path(name := name.removeprefix("file://"))
    if re.match(r"\w+://", name) or path.is_fifo():
        return Stream(name)
    if path.is_char_device() or (name.isdecimal() and not path.exists()):
        return Camera(name)
    return Video(path)
