"""GOT-10k: one split's folder. A sequence may also have a `masks` folder, for training."""

import re
from pathlib import Path

import numpy as np

from followspot.datasets.benchmark import Benchmark, listed_folders
from followspot.datasets.sequence import NumberedFrames, Sequence
from followspot.datasets.tables import mark_absent, read_flags, read_regions
from followspot.tracks.table import read_text

SPLIT_SIZES = {"Train": 9335, "Val": 180, "Test": 180}


def is_got10k(root: Path) -> bool:
    patterns = ("*/absence.label", "*/meta_info.ini", "GOT-10k_*/groundtruth.txt")
    return any(any(root.glob(pattern)) for pattern in patterns)


def read_got10k(root: Path) -> Benchmark:
    folders, names = listed_folders(root)
    sequences = list(map(_read_sequence, folders))
    for split, size in SPLIT_SIZES.items():
        if names and all(name.startswith(f"GOT-10k_{split}_") for name in names):
            return Benchmark(f"GOT-10k {split.lower()}", sequences, size)
    return Benchmark(f"{root.resolve().name} (GOT-10k's layout)", sequences, names)


def is_unlabelled(sequence: Sequence) -> bool:
    """The test split's truth is secret after the first frame."""
    return sequence.name.startswith("GOT-10k_Test_")


def _read_sequence(folder: Path) -> Sequence:
    boxes = read_regions(folder / "groundtruth.txt")[0]
    if len(boxes) == 1:
        later = len([*folder.glob("[0-9]*.jpg")]) - 1
        boxes = np.vstack([boxes, np.full((max(later, 0), 4), np.nan)])
    if (cover := folder / "cover.label").exists():  # what GOT-10k's toolkit goes by
        mark_absent(boxes[1:], read_flags(cover)[1:] == 0, cover)
    elif (absence := folder / "absence.label").exists():
        mark_absent(boxes, read_flags(absence) > 0, absence)
    meta = folder / "meta_info.ini"
    size = re.search(r"resolution: *\((\d+), *(\d+)\)", read_text(meta)) if meta.exists() else None
    return Sequence(
        folder.name,
        folder.name,
        NumberedFrames(folder, "{:08d}.jpg", range(1, len(boxes) + 1)),
        boxes,
        "got10k",
        masks={int(path.stem) - 1: path for path in folder.glob("masks/[0-9]*.png")},
        stated_size=(int(size[1]), int(size[2])) if size else None,
    )
