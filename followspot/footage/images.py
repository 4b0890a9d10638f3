"""Image files and folders of frames."""

import os
import re
import sys
import warnings
from collections import Counter
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np

from followspot.errors import InputError
from followspot.tracking.frames import check_size

IMAGE_SUFFIXES = (".bmp", ".jpeg", ".jpg", ".png", ".ppm", ".tif", ".tiff", ".webp")


def read_image(path: Path, flags: int = cv2.IMREAD_COLOR_RGB) -> np.ndarray:
    """An image as a viewer shows it: RGB uint8, unless OpenCV's `flags` say otherwise."""
    try:
        data = np.frombuffer(path.read_bytes(), np.uint8)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    try:
        image = cv2.imdecode(data, flags)
    except cv2.error:  # an empty or a huge file
        image = None
    if image is None:
        raise InputError(f"cannot decode {path} as an image")
    return image


def check_image_size(path: Path) -> None:
    """From the header alone. Any other fault is left to `read_image`."""
    from PIL import Image

    with suppress(OSError), warnings.catch_warnings(action="ignore"):
        try:
            with Image.open(path) as image:
                check_size(*image.size, path)
        except Image.DecompressionBombError:
            raise InputError(f"{path} has too many pixels for a frame") from None


def natural_key(name: str) -> list[str | int]:
    """Sorts frame2 before frame10."""
    parts = re.split(r"([0-9]+)", name.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)]


def image_names(folder: Path) -> list[str]:
    """The frames in a folder, in playing order, without hidden files, other files and strays."""
    with os.scandir(folder) as entries:
        names = [
            entry.name
            for entry in entries
            if entry.name.lower().endswith(IMAGE_SUFFIXES)
            and not entry.name.startswith(".")
            and not entry.is_dir()
        ]
    frames = _without_strays(sorted(names, key=natural_key), folder)
    for first, second in pairwise(frames):
        if _stem(first) == _stem(second):
            raise InputError(f"{folder} has two images of one frame: {first} and {second}")
    return frames


def _stem(name: str) -> str:
    return name.rpartition(".")[0].casefold()


def _without_strays(names: list[str], folder: Path) -> list[str]:
    """Where a series of names differs only in its numbers, an image with no fellow is a stray."""
    series = {name: re.sub(r"[0-9]+", "#", _stem(name)) for name in names}
    sizes = Counter(series.values())
    long = [pattern for pattern, size in sizes.most_common() if size > 1]
    if sum(sizes[pattern] for pattern in long) <= len(names) / 2:
        return names
    if len(long) > 1:
        first, second = (next(n for n in names if series[n] == pattern) for pattern in long[:2])
        raise InputError(
            f"{folder} holds more than one series of images, such as {first} and {second}: "
            "move all but one away"
        )
    if strays := [name for name in names if series[name] != long[0]]:
        print(f"Left out of {folder}: {strays[:8]}", file=sys.stderr)
    return [name for name in names if series[name] == long[0]]
