"""A user's own videos or folders of frames, with one truth file each."""

from pathlib import Path

from followspot.datasets.benchmark import Benchmark
from followspot.datasets.sequence import Sequence
from followspot.datasets.tables import read_regions
from followspot.errors import InputError
from followspot.footage.images import image_names

TRUTH_SUFFIXES = (".txt", ".csv")
VIDEO_SUFFIXES = (".avi", ".m4v", ".mkv", ".mov", ".mp4", ".mpeg", ".mpg", ".mts", ".webm", ".wmv")


def _files(folder: Path, suffixes: tuple[str, ...]) -> list[Path]:
    return [path for path in sorted(folder.glob("[!.]*")) if path.suffix.lower() in suffixes]


def _only(paths: list[Path], what: str, owner: Path) -> Path | None:
    if len(paths) > 1:
        raise InputError(f"{owner} has more than one {what}: {', '.join(p.name for p in paths)}")
    return paths[0] if paths else None


def _truth_of(source: Path, name: str) -> Path | None:
    """NAME.txt beside it; or, inside a folder, groundtruth*.txt or the only text file."""
    inside = _files(source, TRUTH_SUFFIXES) if source.is_dir() else []
    beside = [source.with_name(name + suffix) for suffix in TRUTH_SUFFIXES]
    named = [path for path in inside if path.name.lower().startswith("groundtruth")]
    return _only(named or [*filter(Path.is_file, beside)] or inside, "truth file", source)


def _sources(root: Path) -> dict[str, Path]:
    folders = {path.name: path for path in sorted(root.glob("[!.]*")) if path.is_dir()}
    return folders | {path.stem: path for path in _files(root, VIDEO_SUFFIXES)}


def read_own(root: Path) -> Benchmark:
    """A video without truth makes the set partial. Folders without frames or truth are stray."""
    sequences, names = [], []
    for name, source in _sources(root).items():
        video_file, frames = _footage(source)
        is_sequence = video_file or frames or any(source.glob("groundtruth*"))
        if not is_sequence:
            continue
        names.append(name)
        if truth := _truth_of(source, name):
            origin = int(truth.stem.startswith("groundtruth_rect"))  # OTB's file, OTB's convention
            boxes, corners = read_regions(truth, origin)
            if frames and len(frames) != len(boxes):
                raise InputError(
                    f"{source} has {len(frames)} frames, but {truth} has {len(boxes)} rows"
                )
            sequences.append(
                Sequence(name, name, frames, boxes, "own", origin, corners, video_file=video_file)
            )
    return Benchmark(root.resolve().name, sequences, names)


def _footage(source: Path) -> tuple[Path | None, list[Path]]:
    if source.is_file():
        return source, []
    if video_file := _only(_files(source, VIDEO_SUFFIXES), "video", source):
        return video_file, []
    for folder in filter(
        Path.is_dir, (source / "img", source / "frames", source / "images", source)
    ):
        if names := image_names(folder):
            return None, [folder / name for name in names]
    return None, []
