"""Writing training data in GOT-10k's and COCO's layouts."""

import json
import shutil
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from followspot.boxes import Box

Annotation = dict[str, Any]
Photo = tuple[Path, list[Annotation]]


def write_clip(folder: Path, frames: list[np.ndarray], boxes: np.ndarray) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for number, frame in enumerate(frames, 1):
        cv2.imwrite(str(folder / f"{number:08d}.jpg"), frame, [cv2.IMWRITE_JPEG_QUALITY, 92])
    np.savetxt(folder / "groundtruth.txt", boxes, "%.1f", ",")
    np.savetxt(folder / "absence.label", boxes[:, 2] == 0, "%d")


def write_list(split: Path) -> None:
    names = sorted(folder.name for folder in split.iterdir() if folder.is_dir())
    (split / "list.txt").write_text("\n".join(names) + "\n")


def from_yolo(image: Path, labels: Path) -> list[Annotation]:
    size = np.asarray(cv2.imread(str(image))).shape[1::-1]
    rows = [row.split()[1:] for row in labels.read_text().splitlines()]
    boxes = np.array([row for row in rows if len(row) == 4], float).reshape(-1, 2, 2) * size
    return [{"bbox": list(Box.around(*box))} for box in boxes]


def from_corners(corners: Any) -> Annotation:
    left, top, right, bottom = map(float, corners)
    return {"bbox": [left, top, right - left, bottom - top]}


def from_mask(mask: np.ndarray) -> Annotation:
    mask = np.ascontiguousarray(mask, np.uint8)
    contours = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    polygons = [contour.ravel().tolist() for contour in contours if len(contour) >= 3]
    return {"bbox": list(cv2.boundingRect(mask)), "segmentation": polygons}


def write_coco(folder: Path, photos: list[Photo]) -> None:
    (folder / "images").mkdir(parents=True, exist_ok=True)
    images: list[Annotation] = []
    annotations: list[Annotation] = []
    for image_id, (path, objects) in enumerate(photos):
        name = f"{image_id:05d}_{path.name}"
        shutil.copyfile(path, folder / "images" / name)
        height, width = np.asarray(cv2.imread(str(path))).shape[:2]
        images.append({"id": image_id, "file_name": name, "width": width, "height": height})
        annotations += [{"image_id": image_id, "category_id": 1, **item} for item in objects]
    (folder / "instances.json").write_text(
        json.dumps({"images": images, "annotations": annotations})
    )
