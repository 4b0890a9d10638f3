"""The pixels around a sighting, decoded near the scale that training needs and cached."""

from collections.abc import Callable, Hashable
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from cachetools import RRCache

from datamodules.augmentation import Augmentation
from datamodules.sources import Sighting
from followspot.boxes import Box
from followspot.footage.images import read_image
from followspot.tracking.crops import Colour, CropGeometry, mean_colour

SHARPNESS = 1.2  # patch pixels per crop pixel, so that zooming in stays sharp
BACKDROP_SIDE = 320
JPEG_REDUCTIONS = {
    1: cv2.IMREAD_COLOR,
    2: cv2.IMREAD_REDUCED_COLOR_2,
    4: cv2.IMREAD_REDUCED_COLOR_4,
    8: cv2.IMREAD_REDUCED_COLOR_8,
}
_angles = np.linspace(0, 2 * np.pi, 16, endpoint=False)
UNIT_CIRCLE = np.stack([np.cos(_angles), np.sin(_angles)], 1)


class Patch(NamedTuple):
    image: np.ndarray  # RGB, or RGBA for a cut-out
    outline: np.ndarray  # (K, 2) points; their bounds are the box, however the patch is turned
    fill: Colour

    @property
    def box(self) -> Box:
        return Box.enclosing(self.outline)

    def with_box(self, box: Box) -> "Patch":
        return self._replace(outline=inscribed_ellipse(box))


def inscribed_ellipse(box: Box) -> np.ndarray:
    return box.centre + UNIT_CIRCLE * box.size / 2


class PatchStore:
    """Keeps at most `megabytes` of patches. Each reaches as far as a varied search crop looks."""

    def __init__(self, geometry: CropGeometry, vary: Augmentation, megabytes: int) -> None:
        self.geometry = geometry
        self.reach = (geometry.search_size / 2 + vary.shift) * np.exp(vary.scale)
        self.cache: RRCache[Hashable, Patch] = RRCache(megabytes * 2**20, getsizeof=_bytes)

    def target(self, sighting: Sighting) -> Patch:
        """The target in its surroundings, or cut out of them if the sighting has a mask."""
        key = str(sighting.image), sighting.box, sighting.mask is None
        return self._cached(key, lambda: self._load_target(sighting))

    def backdrop(self, path: Path) -> Patch:
        return self._cached(str(path), lambda: _load_backdrop(path))

    def _cached(self, key: Hashable, load: Callable[[], Patch]) -> Patch:
        patch = self.cache.get(key)
        if patch is None:
            patch = load()
            if _bytes(patch) <= self.cache.maxsize:
                self.cache[key] = patch
        return patch

    def _load_target(self, sighting: Sighting) -> Patch:
        zoom = self.geometry.zoom(sighting.box.size)
        reduction = max(factor for factor in JPEG_REDUCTIONS if factor <= max(1, 1 / zoom))
        image = read_image(sighting.image, JPEG_REDUCTIONS[reduction])
        fill = mean_colour(image)[::-1] if sighting.mask is None else (0, 0, 0)
        box = Box(*(value / reduction for value in sighting.box))
        zoom *= reduction
        half = self.reach / zoom if sighting.mask is None else box.size / 2 + 2
        limit = np.array(image.shape[1::-1])
        low = np.clip(np.floor(box.centre - half), 0, limit - 1).astype(int)
        high = np.clip(np.ceil(box.centre + half), low + 1, limit).astype(int)
        window = np.s_[low[1] : high[1], low[0] : high[0]]
        pixels, scale = _shrink(image[window], zoom * SHARPNESS)
        pixels, outline = cv2.cvtColor(pixels, cv2.COLOR_BGR2RGB), inscribed_ellipse(box) - low
        if sighting.mask is not None:
            alpha = _draw_mask(sighting.mask, limit, reduction)[window]
            soft = _shrink(cv2.blur(alpha, (2, 2)), zoom * SHARPNESS)[0]
            pixels = cv2.merge([pixels, soft])
            if edges := cv2.findContours(alpha // 128, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[
                0
            ]:
                hull = cv2.convexHull(np.vstack(edges)).reshape(-1, 2)
                outline = np.vstack([hull, hull + 1])
        return Patch(pixels, outline * scale, fill)


def _bytes(patch: Patch) -> int:
    return patch.image.nbytes


def _shrink(image: np.ndarray, factor: float) -> tuple[np.ndarray, np.ndarray]:
    """The image scaled by about `factor` if that makes it smaller, and the exact scale."""
    size = np.array(image.shape[1::-1])
    wanted = np.maximum(np.round(size * factor), 1).astype(int)
    if factor >= 1:
        return image, np.ones(2)
    method = cv2.INTER_LINEAR if factor > 0.5 else cv2.INTER_AREA
    return cv2.resize(image, wanted.tolist(), interpolation=method), wanted / size


def _draw_mask(mask: Path | list[np.ndarray], size: np.ndarray, reduction: int) -> np.ndarray:
    if isinstance(mask, Path):
        binary = cv2.threshold(read_image(mask, cv2.IMREAD_GRAYSCALE), 0, 255, cv2.THRESH_BINARY)
        return cv2.resize(binary[1], size.tolist(), interpolation=cv2.INTER_AREA)
    scaled = [part / reduction - 0.5 for part in mask]
    polygons = [part.round().astype(np.int32) for part in scaled]
    return cv2.fillPoly(np.zeros(size[::-1], np.uint8), polygons, (255,))


def _load_backdrop(path: Path) -> Patch:
    image = read_image(path)
    image = _shrink(image, BACKDROP_SIDE / max(image.shape))[0]
    return Patch(image, np.array([[0, 0], image.shape[1::-1]], float), mean_colour(image))
