"""Frames and their labels, as a detector's training data."""

import json
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any

import cv2
import yaml

from followspot.footage.source import Frame
from followspot.outputs.labels import Classes, Size
from followspot.tracks.rows import Rows

JPEG_QUALITY = 95


class Dataset(ABC):
    """Frames from `first_held_out` on go to `val`: neighbours are too alike to split by chance."""

    def __init__(
        self, folder: Path, prefix: str, classes: Classes, size: Size, first_held_out: int
    ) -> None:
        self.folder, self.prefix, self.classes = folder, prefix, classes
        self.size, self.first_held_out = size, first_held_out
        self.splits: set[str] = set()

    def add(self, frame: Frame, rows: Rows) -> None:
        split = "train" if frame.number < self.first_held_out else "val"
        name = f"{self.prefix}_{frame.number:06d}"
        bgr = cv2.cvtColor(frame.image, cv2.COLOR_RGB2BGR)
        _, data = cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])
        self._write(f"images/{split}/{name}.jpg", data.tobytes())
        self.splits.add(split)
        self._label(split, name, frame.number, rows)

    @abstractmethod
    def _label(self, split: str, name: str, number: int, rows: Rows) -> None: ...

    @abstractmethod
    def finish(self) -> None: ...

    def _write(self, name: str, data: bytes) -> None:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)


class YoloDataset(Dataset):
    """Ultralytics' layout. With no `path` in data.yaml, the folder may be moved."""

    def _label(self, split: str, name: str, number: int, rows: Rows) -> None:
        lines = []
        for target, row in rows.items():
            shares = [*row.box.centre / self.size, *row.box.size / self.size]
            numbers = " ".join(f"{share:.6f}" for share in shares)
            lines.append(f"{self.classes.numbers[target]} {numbers}\n")
        self._write(f"labels/{split}/{name}.txt", "".join(lines).encode())

    def finish(self) -> None:
        held_out = "val" if "val" in self.splits else "train"  # Ultralytics must have one
        names = dict(enumerate(self.classes.names))
        settings = {"train": "images/train", "val": f"images/{held_out}", "names": names}
        text = yaml.safe_dump(settings, sort_keys=False, allow_unicode=True)
        self._write("data.yaml", text.encode())


class CocoDataset(Dataset):
    def __init__(self, *settings: Any) -> None:
        super().__init__(*settings)
        self.images: dict[str, list[dict[str, Any]]] = {"train": [], "val": []}
        self.annotations: dict[str, list[dict[str, Any]]] = {"train": [], "val": []}

    def _label(self, split: str, name: str, number: int, rows: Rows) -> None:
        width, height = self.size
        image = {"id": number + 1, "file_name": f"{name}.jpg", "width": width, "height": height}
        self.images[split].append(image)
        for target, row in rows.items():
            self.annotations[split].append(
                {
                    "id": sum(map(len, self.annotations.values())) + 1,
                    "image_id": image["id"],
                    "category_id": self.classes.numbers[target] + 1,
                    "bbox": row.box,
                    "area": round(row.box.w * row.box.h, 2),
                    "iscrowd": 0,
                    "segmentation": [],
                    "track_id": target,
                }
            )

    def finish(self) -> None:
        names = enumerate(self.classes.names, 1)
        categories = [{"id": number, "name": name, "supercategory": ""} for number, name in names]
        for split in self.splits:
            content = {
                "info": {"description": self.prefix},
                "licenses": [],
                "categories": categories,
                "images": self.images[split],
                "annotations": self.annotations[split],
            }
            self._write(f"annotations/instances_{split}.json", json.dumps(content).encode())
