"""Reading image files, and the pages of a TIFF."""

import io
import re
import struct
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

import cv2
import numpy as np

from followspot.errors import InputError
from followspot.tracking.frames import check_size

TIFF_SIGNATURES = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
SUBFILE_TYPE, WIDTH, HEIGHT, DESCRIPTION = 254, 256, 257, 270  # TIFF tags
AS_STORED = cv2.IMREAD_ANYDEPTH | cv2.IMREAD_ANYCOLOR  # BGR or grey, upright, and without alpha


class DamagedImage(InputError):
    """An image file cannot be read or decoded."""


class Page(NamedTuple):
    place: int  # among all the pages of its TIFF
    width: int
    height: int
    description: str


def read_image(path: Path, flags: int = cv2.IMREAD_COLOR_RGB) -> np.ndarray:
    """An image as a viewer shows it: RGB uint8, unless OpenCV's `flags` say otherwise."""
    return _decode(_checked_bytes(path), flags, path)


def read_frame(path: Path) -> np.ndarray:
    """RGB uint8 for a JPEG. Any other image keeps its depth, and is grey or RGB."""
    data = _checked_bytes(path)
    if data.startswith(b"\xff\xd8"):
        return _decode(data, cv2.IMREAD_COLOR_RGB, path)
    return _from_bgr(_decode(data, AS_STORED, path))


def read_pages(path: Path, first: int, count: int) -> list[np.ndarray]:
    """Pages of a TIFF, as `read_frame` gives them, up to the first that is damaged."""
    with suppress(cv2.error):
        return list(map(_from_bgr, cv2.imreadmulti(str(path), first, count, flags=AS_STORED)[1]))
    return []


def is_tiff(path: Path) -> bool:
    with suppress(OSError), path.open("rb") as file:
        return file.read(4) in TIFF_SIGNATURES
    return False


def tiff_pages(file: BinaryIO, path: Path) -> list[Page]:
    """From the headers alone, without thumbnails. Each page is within the size limit."""
    from PIL.TiffImagePlugin import ImageFileDirectory_v2

    pages: list[Page] = []
    seen = {0}
    with suppress(OSError, OverflowError, KeyError, SyntaxError, TypeError, struct.error):
        header = file.read(16)
        tags = ImageFileDirectory_v2(header if b"+" in header[:4] else header[:8])
        while tags.next not in seen:
            seen.add(tags.next)
            file.seek(tags.next)
            tags.load(file)
            page = Page(len(seen) - 2, tags[WIDTH], tags[HEIGHT], str(tags.get(DESCRIPTION, "")))
            check_size(page.width, page.height, path)
            if not (pages and tags.get(SUBFILE_TYPE, 0) & 1):
                pages.append(page)
    return pages


def check_one_series(pages: list[Page], path: Path) -> None:
    """ImageJ and OME-TIFF interleave channels and depths with time, and describe that."""
    description = pages[0].description
    sizes = re.findall(r'\b(?:channels|slices|frames|Size[ZT])="?([0-9]+)', description)
    channels = description.count("<Channel ")
    if sum(int(size) > 1 for size in [*sizes, channels]) > 1:
        raise InputError(f"{path} mixes channels or depths with time: save one of them as a stack")
    stated = re.search(r"^images=([0-9]+)", description, re.MULTILINE)
    if stated and int(stated[1]) > len(pages):
        raise InputError(
            f"{path} states {stated[1]} images but has {len(pages)} pages, as a cut file or an "
            "ImageJ stack of over 4 GB does: save it as a folder of images"
        )


def _checked_bytes(path: Path) -> bytes:
    """The file, if its header states a size within the limit."""
    from PIL import Image

    try:
        data = path.read_bytes()
    except OSError as error:
        raise DamagedImage(f"cannot read {path}: {error.strerror}") from None
    if data.startswith(TIFF_SIGNATURES):  # Pillow does not open every kind
        tiff_pages(io.BytesIO(data), path)
        return data
    try:
        size = Image.open(io.BytesIO(data)).size
    except Image.DecompressionBombError:
        raise InputError(f"{path} has too many pixels for a frame") from None
    except (OSError, ValueError):
        raise DamagedImage(f"cannot decode {path} as an image") from None
    check_size(*size, path)
    return data


def _decode(data: bytes, flags: int, path: Path) -> np.ndarray:
    with suppress(cv2.error):
        if (image := cv2.imdecode(np.frombuffer(data, np.uint8), flags)) is not None:
            return image
    raise DamagedImage(f"cannot decode {path} as an image")


def _from_bgr(image: np.ndarray) -> np.ndarray:
    return image[..., 2::-1] if image.ndim == 3 else image
