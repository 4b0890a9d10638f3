"""VOT2013 to VOT2018."""

from pathlib import Path

import numpy as np

from followspot.datasets.sequence import NumberedFrames, Sequence
from followspot.datasets.tables import read_lines, read_table

# VOT's names for its copies of OTB videos. OTB's own names would not do: VOT's "crossing" is
# not OTB's Crossing, and its "pedestrian1" is OTB's Couple.
OTB_COPIES = frozenset(
    {"face", "gymnastics", "jump", "singer"}  # 2013
    | {"bolt", "car", "david", "diving", "jogging", "motocross", "skating", "trellis", "woman"}
    | {"basketball", "bolt1", "bolt2", "car1", "car2", "girl", "iceskater2", "matrix"}  # 2015
    | {"motocross1", "pedestrian1", "pedestrian2", "shaking", "singer1", "singer2", "soccer1"}
    | {"tiger"}
)


def read_vot(root: Path) -> list[Sequence]:
    return [_read_sequence(root / name) for name in read_lines(root / "list.txt")]


def read_vot_without_otb(root: Path) -> list[Sequence]:
    return [sequence for sequence in read_vot(root) if sequence.name.lower() not in OTB_COPIES]


def _read_sequence(folder: Path) -> Sequence:
    boxes = read_table(folder / "groundtruth.txt", (4, 8))
    if boxes.shape[1] == 8:
        corners = boxes.reshape(-1, 4, 2)
        boxes = np.hstack([corners.min(1), np.ptp(corners, axis=1)])
    images = folder / "color" if (folder / "color").is_dir() else folder
    frames = NumberedFrames(images, "{:08d}.jpg", range(1, len(boxes) + 1))
    return Sequence(folder.name, folder.name, frames, boxes)
