"""A user's own videos or folders of frames, with one truth file each."""

from collections import Counter, defaultdict
from pathlib import Path

from followspot.datasets.benchmark import Benchmark, brief
from followspot.datasets.labels import Labels
from followspot.datasets.sequence import Sequence, open_recording
from followspot.errors import InputError
from followspot.footage.names import IMAGE_SUFFIXES, image_names

TRUTH_SUFFIXES = (".txt", ".csv", ".tsv")
FRAME_FOLDERS = ("img", "img1", "frames", "images", ".")
# These are videos even if they are broken. Any other file is one if it plays.
VIDEO_SUFFIXES = (
    *(".avi", ".flv", ".m2ts", ".m4v", ".mkv", ".mov", ".mp4", ".mpeg", ".mpg", ".mts"),
    *(".mxf", ".ogv", ".ts", ".webm", ".wmv"),
)
STILL_SUFFIXES = set(IMAGE_SUFFIXES) - {".tif", ".tiff"}


def read_own(root: Path) -> Benchmark:
    """A video without truth makes the set partial. Folders without frames or truth are stray."""
    entries: dict[str, list[Path]] = defaultdict(list)
    for path in _entries(root):
        stem = Path(path.stem) if _is_truth(path) and (root / path.stem).is_file() else path
        entries[path.name if path.is_dir() else stem.stem].append(path)
    sequences, unlabelled, unplayable = [], [], []
    for name, paths in entries.items():
        folder = next(filter(Path.is_dir, paths), None)
        source = _video_among(paths, root) or (folder and _footage_in(folder))
        truth = _truth_among(paths, folder, root)
        if truth and (source or (folder and truth.name.lower().startswith("groundtruth"))):
            sequences += _read_sequences(name, source, truth)
        elif source:
            unlabelled.append(name)
        elif truth in paths:
            unplayable += [path.name for path in paths if path != truth]
    names = [sequence.name for sequence in sequences] + unlabelled
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(f"{root} has two sequences called {repeated[0]}: rename a video")
    notes = [f"Left out for lack of truth: {brief(unlabelled)}."] if unlabelled else []
    notes += [f"Left out, as not a video: {brief(unplayable)}."] if unplayable else []
    return Benchmark(root.resolve().name, sequences, names + unplayable, notes=tuple(notes))


def _read_sequences(name: str, source: Path | None, truth: Path) -> list[Sequence]:
    """One a target. Without `source` there is only the truth, which is enough to score."""
    is_folder = source is not None and source.is_dir()
    frames = [source / file for file in image_names(source)] if source and is_folder else []
    length = len(frames) or (open_recording(source).length if source else None)
    origin = int(truth.stem.startswith("groundtruth_rect"))  # OTB's file, OTB's convention
    targets = Labels.read(truth).targets(length, origin, as_truth=True)
    shown = {key: target for key, target in targets.items() if (target.boxes[:, 2:] > 0).any()}
    sequences = []
    for key, (boxes, corners, listed) in (shown or targets).items():
        if length and len(boxes) != length:
            found = f"has {len(boxes)} rows" if listed.all() else f"labels frame {len(boxes) - 1}"
            raise InputError(f"{source} has {length} frames, but {truth} {found}")
        sequences.append(
            Sequence(
                f"{name}-{key}" if len(targets) > 1 else name,
                name,
                frames,
                boxes,
                origin=origin,
                corners=corners,
                video_file=None if is_folder else source,
            )
        )
    return sequences


def _entries(folder: Path) -> list[Path]:
    return sorted(folder.glob("[!.]*"))


def _is_truth(path: Path) -> bool:
    return path.suffix.lower() in TRUTH_SUFFIXES and path.is_file()


def _only(paths: list[Path], what: str, owner: Path) -> Path | None:
    if len(paths) > 1:
        raise InputError(f"{owner} has more than one {what}: {', '.join(p.name for p in paths)}")
    return paths[0] if paths else None


def _truth_among(paths: list[Path], folder: Path | None, root: Path) -> Path | None:
    """groundtruth*.txt or MOT's gt/gt.txt in the folder; NAME.txt; or the folder's only table."""
    inside = list(filter(_is_truth, _entries(folder))) if folder else []
    named = [path for path in inside if path.name.lower().startswith("groundtruth")]
    mot = list(folder.glob("gt/gt.txt")) if folder else []
    beside = list(filter(_is_truth, paths))
    if any(path.is_file() for path in paths if path not in beside) and beside:
        return _only(beside, "truth file", root)  # the video's own, whatever the folder holds
    return _only(named or mot or beside or inside, "truth file", folder or root)


def _video_among(paths: list[Path], owner: Path) -> Path | None:
    files = [path for path in paths if path.suffix.lower() not in STILL_SUFFIXES and path.is_file()]
    videos = [path for path in files if path.suffix.lower() in VIDEO_SUFFIXES]
    return _only(videos or list(filter(_plays, files)), "video", owner)


def _plays(path: Path) -> bool:
    try:
        return not _is_truth(path) and (open_recording(path).length or 0) > 1
    except InputError:
        return False


def _footage_in(folder: Path) -> Path | None:
    """A video, or else a folder of frames."""
    paths = _entries(folder)
    if sum(path.suffix.lower() in IMAGE_SUFFIXES for path in paths) > 1:  # frames, not stacks
        paths = [path for path in paths if path.suffix.lower() in VIDEO_SUFFIXES]
    places = (folder / name for name in FRAME_FOLDERS)
    return _video_among(paths, folder) or next(
        (place for place in places if place.is_dir() and image_names(place)), None
    )
