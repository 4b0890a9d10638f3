"""VOT2013 to VOT2018: the challenge's folders, or pysot's JSON file."""

import re
from pathlib import Path

import numpy as np

from followspot.datasets.benchmark import Benchmark, catalogue, listed_folders
from followspot.datasets.sequence import NumberedFrames, Sequence
from followspot.datasets.tables import as_regions, read_flags, read_json, read_regions
from followspot.errors import InputError
from followspot.tracks.table import read_text

TAGS = ("camera_motion", "illum_change", "motion_change", "occlusion", "size_change")

# VOT's names for its copies of OTB videos. OTB's own names would not do: VOT's "crossing" is
# not OTB's Crossing, and its "pedestrian1" is OTB's Couple.
OTB_COPIES = frozenset(
    {"face", "gymnastics", "jump", "singer"}  # 2013
    | {"bolt", "car", "david", "diving", "jogging", "motocross", "skating", "trellis", "woman"}
    | {"basketball", "bolt1", "bolt2", "car1", "car2", "girl", "iceskater2", "matrix"}  # 2015
    | {"motocross1", "pedestrian1", "pedestrian2", "shaking", "singer1", "singer2", "soccer1"}
    | {"tiger"}
)


def is_vot(root: Path) -> bool:
    patterns = ("*/*.tag", "*/*.label", "*/sequence", "*/color")
    marked = any(any(root.glob(pattern)) for pattern in patterns) or _year_in_name(root)
    return bool(marked and any(root.glob("*/groundtruth.txt"))) or any(root.glob("VOT*.json"))


def read_vot(root: Path, year: int | None = None) -> Benchmark:
    """`year` replaces the one in the name of `root` or of its parent."""
    if root.is_dir() and not any(root.glob("*/groundtruth.txt")):
        root = min(root.glob("VOT*.json"), default=root)
    if root.is_file():
        sequences = _read_json(root)
        names = [sequence.name for sequence in sequences]
    else:
        folders, names = listed_folders(root)
        sequences = list(map(_read_sequence, folders))
    if year := year or _year_in_name(root):
        return Benchmark(f"VOT{year}", sequences, catalogue()["vot"][year], year)
    return Benchmark(f"{root.resolve().name} (VOT's layout)", sequences, names)


def is_otb_copy(sequence: Sequence) -> bool:
    return sequence.kind == "vot" and sequence.name.lower() in OTB_COPIES


def _year_in_name(root: Path) -> int | None:
    for name in root.resolve().parts[:-3:-1]:
        if match := re.search(r"vot[-_ ]?(201[3-8])(?!\d)", name, re.IGNORECASE):
            return int(match[1])
    return None


def _read_sequence(folder: Path) -> Sequence:
    boxes, corners = read_regions(folder / "groundtruth.txt")
    images = folder / "color" if (folder / "color").is_dir() else folder
    tags = [path for path in folder.glob("*.[lt]a[bg]*") if path.stem in TAGS]
    meta = read_text(folder / "sequence") if (folder / "sequence").is_file() else ""
    rate = re.search(r"^fps *= *([1-9][\d.]*)", meta, re.MULTILINE)
    return Sequence(
        folder.name,
        folder.name,
        NumberedFrames(images, "{:08d}.jpg", range(1, len(boxes) + 1)),
        boxes,
        "vot",
        corners=corners,
        attributes=frozenset(path.stem for path in tags if read_flags(path).any()),
        rate=float(rate[1]) if rate else None,
    )


def _read_json(path: Path) -> list[Sequence]:
    def sequence(name: str, entry: dict) -> Sequence:
        rows = entry["gt_rect"]
        table = np.array([row + [np.nan] * (8 - len(row)) for row in rows], float)
        boxes, corners = as_regions(table, np.array(list(map(len, rows))))
        return Sequence(
            name,
            name,
            [path.parent / image for image in entry["img_names"]],
            boxes,
            "vot",
            corners=corners,
            attributes=frozenset(tag for tag in TAGS if any(entry.get(tag, []))),
            stated_size=(entry["width"], entry["height"]) if "width" in entry else None,
        )

    content = read_json(path)
    try:
        return [sequence(name, entry) for name, entry in content.items()]
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(f"cannot read {path} as pysot's VOT file: {error!r}") from None
