"""OTB: a folder a video as distributed, or a flat folder of truth files."""

import re
from functools import cache
from pathlib import Path

from followspot.datasets.benchmark import Benchmark, catalogue
from followspot.datasets.own import VIDEO_SUFFIXES
from followspot.datasets.sequence import NumberedFrames, Sequence
from followspot.datasets.tables import read_regions
from followspot.errors import InputError

FIRST_IMAGE = {"David": 300, "BlurCar1": 247, "BlurCar3": 3, "BlurCar4": 18}
SPARE_FRAMES = {"Diving", "Football1", "Freeman3", "Freeman4"}
SKIPPED_ROWS = {"Tiger1": 5}  # OTB's own toolkit starts it at frame 6


def sequence_name(text: str) -> str | None:
    """OTB's name for any toolkit's spelling: Jogging-1 for Jogging.1, jogging_1 or Jogging1."""
    key = re.sub(r"[-._]", "", text).lower()
    return _names_by_key().get("human4" if key == "human42" else key)


@cache
def _names_by_key() -> dict[str, str]:
    names = catalogue()["otb"]["subsets"]["OTB-2015"]
    return {name.replace("-", "").lower(): name for name in names}


def _truth_files(root: Path) -> dict[str, Path]:
    found = {}
    for path in sorted(root.glob("*/groundtruth_rect*.txt")):
        folder, target = path.parent.name, path.stem.removeprefix("groundtruth_rect")
        if re.search(r"[-._]\d$", folder) and target in ("", f".{folder[-1]}"):
            target = ""  # pysot copies Jogging to Jogging-1, with both truth files
        name = sequence_name(folder + target)
        if name and path.stat().st_size and (name not in found or path.with_name("img").is_dir()):
            found[name] = path
    if found or any(path.suffix != ".txt" for path in root.glob("[!.]*")):
        return found
    return {name: path for path in root.glob("*.txt") if (name := sequence_name(path.stem))}


def is_otb(root: Path) -> bool:
    """Most of it must be OTB's: other datasets borrow the layout, and a name or two."""
    folders = {path.parent for path in root.glob("*/groundtruth_rect*.txt")}
    videos = max(len(folders), len([*root.glob("*.txt")]) - 3, 0)
    suffixes = (path.suffix.lower() for path in root.glob("*/*"))
    return len(_truth_files(root)) > videos / 2 and set(VIDEO_SUFFIXES).isdisjoint(suffixes)


def read_otb(root: Path, subset: str | None = None) -> Benchmark:
    """Without `subset`: the one that the folder holds exactly, or else OTB-2015."""
    subsets, files = catalogue()["otb"]["subsets"], _truth_files(root)
    if subset is None:
        subset = next((name for name in subsets if set(subsets[name]) == set(files)), "OTB-2015")
    subset = subset.upper()
    if subset not in subsets:
        raise InputError(f"OTB has the subsets {', '.join(subsets)}, not {subset!r}")
    sequences = [_read_sequence(name, files[name]) for name in subsets[subset] if name in files]
    return Benchmark(subset, sequences, subsets[subset])


def _read_sequence(name: str, truth: Path) -> Sequence:
    skipped = SKIPPED_ROWS.get(name, 0)
    boxes = read_regions(truth, origin=1)[0][skipped:]
    first = FIRST_IMAGE.get(name, 1) + skipped
    pattern = "{:05d}.jpg" if name == "Board" else "{:04d}.jpg"
    frames = NumberedFrames(truth.parent / "img", pattern, range(first, first + len(boxes)))
    tags = catalogue()["otb"]["attributes"]
    attributes = frozenset(tag for tag in tags if name in tags[tag])
    return Sequence(
        name,
        name.partition("-")[0],
        frames,
        boxes,
        "otb",
        1,
        attributes=attributes,
        spare_frames=name in SPARE_FRAMES,
    )
