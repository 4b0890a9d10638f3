"""ILSVRC2015 VID as distributed. Its million XML files are read once, into a cached index."""

import hashlib
from contextlib import suppress
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
from tqdm import tqdm

from followspot.datasets.sequence import NumberedFrames, Sequence
from followspot.errors import InputError
from followspot.storage import cache_folder, replacing

CORNERS = ("xmin", "ymin", "xmax", "ymax")


def read_ilsvrc(root: Path) -> list[Sequence]:
    """One sequence for each track of the training split."""
    annotations = root / "Annotations/VID/train"
    videos = sorted(path for path in annotations.glob("*/*") if path.is_dir())
    if not videos:
        raise InputError(f"{root} is not ILSVRC2015 VID: no videos in {annotations}")
    rows = _cached_index(videos)
    starts = np.flatnonzero(np.diff(rows[:, :2], axis=0).any(1)) + 1
    sequences = []
    for track in np.split(rows, starts) if len(rows) else []:
        video, track_id, first = track[0, :3].tolist()
        numbers = range(first, int(track[-1, 2]) + 1)
        boxes = np.full((len(numbers), 4), np.nan, np.float32)
        places, corners, sizes = track[:, 2] - first, track[:, 3:5], track[:, 5:] - track[:, 3:5]
        boxes[places] = np.hstack([corners, sizes])
        folder = root / "Data/VID/train" / videos[video].relative_to(annotations)
        frames = NumberedFrames(folder, "{:06d}.JPEG", numbers)
        sequences.append(Sequence(f"{folder.name}.{track_id}", folder.name, frames, boxes))
    return sequences


def _cached_index(videos: list[Path]) -> np.ndarray:
    """Sorted rows of video, track, frame and corners. Adding or removing a file renews it."""
    state = repr([(str(video.absolute()), video.stat().st_mtime_ns) for video in videos])
    path = cache_folder() / f"ilsvrc-{hashlib.sha256(state.encode()).hexdigest()[:16]}.npy"
    if path.exists():
        return np.load(path)
    progress = tqdm(videos, "indexing ILSVRC2015", unit="video")
    rows = np.vstack([_index_video(index, video) for index, video in enumerate(progress)])
    with suppress(OSError), replacing(path) as scratch:
        np.save(scratch, rows)
    return rows


def _index_video(index: int, video: Path) -> np.ndarray:
    rows = []
    for path in video.glob("[0-9]*.xml"):
        try:
            for item in ElementTree.parse(path).findall("object"):
                corners = [int(item.findtext(f"bndbox/{name}", "")) for name in CORNERS]
                rows.append([index, int(item.findtext("trackid", "")), int(path.stem), *corners])
        except (ElementTree.ParseError, ValueError) as error:
            raise InputError(f"cannot read {path}: {error}") from None
    return np.array(sorted(rows), np.int32).reshape(-1, 7)
