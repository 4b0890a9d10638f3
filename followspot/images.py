"""Image files and folders of frames."""

import re
from pathlib import Path

import cv2
import numpy as np

from followspot.errors import InputError

IMAGE_SUFFIXES = frozenset({".bmp", ".jpeg", ".jpg", ".png", ".ppm", ".tif", ".tiff", ".webp"})


def read_image(path: Path, flags: int = cv2.IMREAD_COLOR_RGB) -> np.ndarray:
    """An image as a viewer shows it: RGB uint8, unless OpenCV's `flags` say otherwise."""
    try:
        data = np.frombuffer(path.read_bytes(), np.uint8)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    image = cv2.imdecode(data, flags) if data.size else None
    if image is None:
        raise InputError(f"cannot decode {path} as an image")
    return image


def natural_key(name: str) -> list[str | int]:
    """Sorts frame2 before frame10."""
    parts = re.split(r"([0-9]+)", name.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)]


def image_names(folder: Path) -> list[str]:
    """The images in a folder in playing order, without hidden and stray files."""
    names = (
        path.name
        for path in folder.iterdir()
        if path.suffix.lower() in IMAGE_SUFFIXES and not path.name.startswith(".")
    )
    return sorted(names, key=natural_key)
