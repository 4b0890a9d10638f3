"""UAV123: anno/UAV123 and data_seq/UAV123."""

import re
from pathlib import Path

from followspot.datasets.benchmark import Benchmark, catalogue
from followspot.datasets.sequence import NumberedFrames, Sequence
from followspot.datasets.tables import read_flags, read_regions

ATTRIBUTES = (
    *("scale variation", "aspect ratio change", "low resolution", "fast motion"),
    *("full occlusion", "partial occlusion", "out of view", "background clutter"),
    *("illumination variation", "viewpoint change", "camera motion", "similar object"),
)


def video_of(name: str) -> str:
    return re.sub(r"_\d$", "", name)


def _truth_files(root: Path) -> list[Path]:
    folder = root / "anno/UAV123" if (root / "anno/UAV123").is_dir() else root / "anno"
    paths = (folder / f"{name}.txt" for name in catalogue()["uav123"]["sequences"])
    return [path for path in paths if path.exists()]


def is_uav123(root: Path) -> bool:
    return (root / "anno").is_dir() and bool(_truth_files(root))


def read_uav123(root: Path) -> Benchmark:
    sequences = [_read_sequence(root, truth) for truth in _truth_files(root)]
    return Benchmark("UAV123", sequences, catalogue()["uav123"]["sequences"])


def _read_sequence(root: Path, truth: Path) -> Sequence:
    name, boxes = truth.stem, read_regions(truth, origin=1)[0]
    first, video = catalogue()["uav123"]["first_frames"].get(name, 1), video_of(name)
    numbers = range(first, first + len(boxes))
    frames = NumberedFrames(root / "data_seq/UAV123" / video, "{:06d}.jpg", numbers)
    flags = truth.parent / "att" / truth.name
    tags = zip(ATTRIBUTES, read_flags(flags), strict=False) if flags.exists() else ()
    attributes = frozenset(tag for tag, flag in tags if flag)
    return Sequence(
        name, video, frames, boxes, "uav123", 1, attributes=attributes, spare_frames=True
    )
