"""Photos with objects, in COCO's instances format."""

import math
from pathlib import Path
from typing import NamedTuple

import numpy as np

from followspot.boxes import Box
from followspot.datasets.tables import read_json
from followspot.errors import InputError


class PhotoObject(NamedTuple):
    photo: Path
    box: Box
    polygons: list[np.ndarray]  # (K, 2) each; empty where only the box is known


def read_coco(annotations: Path, images: Path) -> tuple[list[Path], list[PhotoObject]]:
    """Every photo, and every object that is not a crowd. Some tools write numbers as text."""
    content = read_json(annotations)
    try:
        photos = {str(photo["id"]): images / photo["file_name"] for photo in content["images"]}
        objects = [
            PhotoObject(photos[str(item["image_id"])], _box(item), _polygons(item))
            for item in content["annotations"]
            if str(item.get("iscrowd")).lower() not in ("1", "1.0", "true")
        ]
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise InputError(f"cannot read {annotations} as COCO instances: {error!r}") from None
    return list(photos.values()), objects


def _box(item: dict) -> Box:
    box = Box(*map(float, item["bbox"]))
    if not all(map(math.isfinite, box)):
        raise ValueError(f"the bbox {box} is not finite")
    return box


def _polygons(item: dict) -> list[np.ndarray]:
    outline = item.get("segmentation")
    if not isinstance(outline, list):  # none, or run-length coded
        return []
    return [np.array(part, np.float32).reshape(-1, 2) for part in outline if len(part) >= 6]
