"""GOT-10k: one split's folder, with an optional `masks` folder in each sequence."""

from pathlib import Path

import numpy as np

from followspot.datasets.sequence import NumberedFrames, Sequence
from followspot.datasets.tables import read_lines, read_table


def read_got10k(split: Path) -> list[Sequence]:
    return [_read_sequence(split / name) for name in read_lines(split / "list.txt")]


def _read_sequence(folder: Path) -> Sequence:
    boxes = read_table(folder / "groundtruth.txt", (4,))
    if (absence := folder / "absence.label").exists():
        boxes[read_table(absence, (1,))[:, 0] > 0] = np.nan
    frames = NumberedFrames(folder, "{:08d}.jpg", range(1, len(boxes) + 1))
    masks = {int(path.stem) - 1: path for path in folder.glob("masks/[0-9]*.png")}
    return Sequence(folder.name, folder.name, frames, boxes, masks)
