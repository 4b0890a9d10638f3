"""Datasets as sources of two sightings of one object."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple, Protocol

import numpy as np

from followspot.boxes import Box
from followspot.datasets.coco import PhotoObject
from followspot.datasets.got10k import read_got10k
from followspot.datasets.ilsvrc import read_ilsvrc
from followspot.datasets.layouts import read_benchmark
from followspot.datasets.sequence import Sequence
from followspot.datasets.vot import is_otb_copy, read_vot

VIDEO_READERS: dict[str, Callable[[Path], list[Sequence]]] = {
    "ilsvrc": read_ilsvrc,
    "got10k": lambda root: read_got10k(root).sequences,
    "vot": lambda root: read_vot(root).sequences,
    "own": lambda root: read_benchmark(root).sequences,
}
MIN_VIDEO_SIDE, MIN_PHOTO_SIDE = 6, 20
MAX_GAP, RECENT_GAP = 100, 5


@dataclass
class SourceConfig:
    """One dataset of the mix.

    Args:
        format: Its layout. `own` is whatever `followspot evaluate` reads.
        path: Its folder, or for `coco` its JSON file, relative to the data root.
        weight: Its share of the pairs, relative to the other sources' weights.
        images: For `coco`, the folder of photos, relative to the JSON file's folder.
    """

    format: Literal["ilsvrc", "got10k", "vot", "coco", "own"]
    path: str = "."
    weight: float = 1.0
    images: str = "images"


def read_videos(layout: str, root: Path) -> list[Sequence]:
    """All but VOT's copies of OTB videos, in whichever way the folder is read."""
    return [sequence for sequence in VIDEO_READERS[layout](root) if not is_otb_copy(sequence)]


class Sighting(NamedTuple):
    image: Path
    box: Box
    mask: Path | list[np.ndarray] | None = None  # an image file or polygons


class Source(Protocol):
    has_masks: bool
    scenes: list[Path]  # images that can serve as backdrops

    def draw(self, rng: np.random.Generator, masked: bool) -> tuple[Sighting, Sighting, Sighting]:
        """Two sightings, and a third that is next to the second."""


def pick[T](rng: np.random.Generator, items: list[T]) -> T:
    return items[rng.integers(len(items))]


def sighting_at(sequence: Sequence, frame: int, masked: bool = False) -> Sighting:
    box = Box(*sequence.boxes[frame].tolist())
    return Sighting(sequence.frames[frame], box, sequence.masks[frame] if masked else None)


class VideoSource:
    """Two frames of one track, at most MAX_GAP apart, in either order."""

    def __init__(self, sequences: list[Sequence]) -> None:
        self.tracks: list[tuple[Sequence, np.ndarray]] = []
        self.masked_tracks: list[tuple[Sequence, np.ndarray]] = []
        for sequence in sequences:
            usable = np.flatnonzero(sequence.boxes[:, 2:].min(1) >= MIN_VIDEO_SIDE)
            if len(usable):
                self.tracks.append((sequence, usable))
            if sequence.masks and len(masked := np.intersect1d(usable, list(sequence.masks))):
                self.masked_tracks.append((sequence, masked))
        self.has_masks = bool(self.masked_tracks)
        self.scenes = [sequence.frames[usable[0]] for sequence, usable in self.tracks]

    def draw(self, rng: np.random.Generator, masked: bool) -> tuple[Sighting, Sighting, Sighting]:
        sequence, frames = pick(rng, self.masked_tracks if masked else self.tracks)
        anchor = frames[rng.integers(len(frames))]
        near = np.searchsorted(frames, [anchor - MAX_GAP, anchor + MAX_GAP + 1])
        other = int(rng.integers(*near))
        gap = 1 if masked else 1 + anchor % RECENT_GAP
        recent = np.clip(other + (gap if frames[other] < anchor else -gap), 0, len(frames) - 1)
        first, second, third = (
            sighting_at(sequence, frame, masked) for frame in (anchor, *frames[[other, recent]])
        )
        return first, second, third


class PhotoSource:
    """One object of one photo, each time."""

    def __init__(self, photos: list[Path], objects: list[PhotoObject]) -> None:
        self.objects = [item for item in objects if min(item.box[2:]) >= MIN_PHOTO_SIDE]
        self.masked_objects = [item for item in self.objects if item.polygons]
        self.has_masks = bool(self.masked_objects)
        self.scenes = photos

    def draw(self, rng: np.random.Generator, masked: bool) -> tuple[Sighting, Sighting, Sighting]:
        item = pick(rng, self.masked_objects if masked else self.objects)
        sighting = Sighting(item.photo, item.box, item.polygons if masked else None)
        return sighting, sighting, sighting
