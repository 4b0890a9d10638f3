"""LaSOT: sequences in a folder a class, or side by side."""

from pathlib import Path

from followspot.datasets.benchmark import Benchmark
from followspot.datasets.sequence import NumberedFrames, Sequence
from followspot.datasets.tables import mark_absent, read_flags, read_names, read_regions
from followspot.errors import InputError

SUBSET_SIZES = {"test": 280, "all": 1400}


def _folders(root: Path) -> list[Path]:
    patterns = ("*/full_occlusion.txt", "*/*-*/full_occlusion.txt")
    return sorted(path.parent for pattern in patterns for path in root.glob(pattern))


def is_lasot(root: Path) -> bool:
    return bool(_folders(root))


def read_lasot(root: Path, subset: str | None = None) -> Benchmark:
    """The test set is the one in testing_set.txt, and the default where that file is."""
    folders, listing = _folders(root), root / "testing_set.txt"
    subset = subset or ("test" if listing.exists() else "all")
    if subset not in SUBSET_SIZES:
        raise InputError(f"LaSOT has the subsets test and all, not {subset!r}")
    if subset == "test":
        names = set(read_names(listing))
        folders = [folder for folder in folders if folder.name in names]
    name = "LaSOT test" if subset == "test" else "LaSOT"
    return Benchmark(name, list(map(_read_sequence, folders)), SUBSET_SIZES[subset])


def _read_sequence(folder: Path) -> Sequence:
    boxes, attributes = read_regions(folder / "groundtruth.txt", origin=1)[0], set()
    for labels in (folder / "full_occlusion.txt", folder / "out_of_view.txt"):
        mark_absent(boxes, absent := read_flags(labels) > 0, labels)
        if absent.any():
            attributes.add(labels.stem.replace("_", " "))
    frames = NumberedFrames(folder / "img", "{:08d}.jpg", range(1, len(boxes) + 1))
    name = folder.name
    return Sequence(name, name, frames, boxes, "lasot", 1, attributes=frozenset(attributes))
