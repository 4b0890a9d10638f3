"""Recognising a benchmark from its folder."""

from pathlib import Path

from followspot.datasets.benchmark import Benchmark
from followspot.datasets.got10k import is_got10k, read_got10k
from followspot.datasets.lasot import is_lasot, read_lasot
from followspot.datasets.otb import is_otb, read_otb
from followspot.datasets.own import read_own
from followspot.datasets.uav123 import is_uav123, read_uav123
from followspot.datasets.vot import is_vot, read_vot
from followspot.errors import InputError

EXPECTED = (
    "NAME/groundtruth_rect.txt (OTB), anno/UAV123/NAME.txt (UAV123), NAME/groundtruth.txt "
    "(VOT, a GOT-10k split), CLASS/NAME/groundtruth.txt (LaSOT), or your own NAME.mp4 or NAME/ "
    "beside NAME.txt"
)


def read_benchmark(root: Path, subset: str | None = None, year: int | None = None) -> Benchmark:
    if not root.exists():
        raise InputError(f"{root} does not exist")
    benchmark = _read(root, subset, year)
    if not benchmark.sequences:
        entries = sorted(path.name + "/" * path.is_dir() for path in root.glob("[!.]*"))
        found = ", ".join(entries[:6]) + (", ..." if len(entries) > 6 else "")
        problem = f"no sequences in {root}: found {found or 'nothing'}; expected {EXPECTED}"
        raise InputError(". ".join([problem, *benchmark.notes]))
    if year and not benchmark.year:
        raise InputError(f"--year is for VOT, but {root} is {benchmark.name}")
    return benchmark


def _read(root: Path, subset: str | None, year: int | None) -> Benchmark:
    if is_otb(root):
        return read_otb(root, subset)
    if is_got10k(split := root / (subset or "val")):
        return read_got10k(split)
    if is_lasot(root):
        return read_lasot(root, subset)
    if subset:
        raise InputError(f"{root} has no subset {subset!r}: only OTB, GOT-10k and LaSOT have any")
    if is_uav123(root):
        return read_uav123(root)
    if is_got10k(root):
        return read_got10k(root)
    if is_vot(root / "sequences"):  # a workspace of the VOT toolkit
        return read_vot(root / "sequences", year)
    if root.suffix == ".json" or is_vot(root) or (year and any(root.glob("*/groundtruth.txt"))):
        return read_vot(root, year)
    return read_own(root)
