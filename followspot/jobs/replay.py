"""Putting tracks that already exist together with their footage."""

import os
from collections.abc import Sequence
from contextlib import closing
from numbers import Real
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tqdm import tqdm

from followspot.boxes import are_fractions
from followspot.errors import InputError
from followspot.footage.opening import open_footage
from followspot.footage.source import Footage
from followspot.jobs.span import frames_of, require_seeking
from followspot.outputs import FrameOutput
from followspot.outputs.labels import Size, labelled
from followspot.tracks.track import Track
from followspot.tracks.tracks import Tracks

Place = str | os.PathLike


class Tracked(NamedTuple):
    """Footage, and tracks that fit it and carry its times."""

    footage: Footage
    size: Size
    tracks: Tracks
    inputs: list[Path]

    @classmethod
    def open(
        cls,
        job: str,
        video: Place,
        tracks: Tracks | Place,
        fps: float | None,
        targets: Sequence[int | str] | None,
    ) -> "Tracked":
        """`targets` picks some by number or name."""
        footage = open_footage(str(video), fps)
        require_seeking(footage, job)
        inputs = footage.files()
        if not isinstance(tracks, Tracks):
            inputs, tracks = [*inputs, Path(tracks)], Tracks.read(tracks)
        if not tracks:
            raise InputError("there are no rows of boxes")
        size = size_of(footage)
        return cls(footage, size, fitted(_chosen(tracks, targets), footage, size, fps), inputs)


def size_of(footage: Footage) -> Size:
    height, width = footage.frame_at(0).picture.shape[:2]
    return width, height


def fitted(tracks: Tracks, footage: Footage, size: Size, fps: float | None) -> Tracks:
    """With the footage's own times. Tracks that are plainly of another video are refused."""
    timed = {}
    for target, track in tracks.items():
        if track.frames[-1] >= (length := footage.length or 0):
            raise InputError(
                f"target {target} has a row for frame {track.frames[-1]}, "
                f"but the video's last is {length - 1}"
            )
        if are_fractions(track.boxes):
            raise InputError(f"target {target}'s boxes are in fractions: give them in pixels")
        if 2 * len(labelled(track, size)) < (~track.lost).sum():
            raise InputError(
                f"most of target {target}'s boxes lie outside the {size[0]}x{size[1]} frame"
            )
        timed[target] = Track(track.records.copy(), track.name)
        timed[target].times[:] = [footage.time_of(frame) for frame in track.frames.tolist()]
        if fps is None:
            _check_clock(track.times, timed[target].times, float(footage.rate))
    return Tracks(timed)


def _check_clock(stated: np.ndarray, true: np.ndarray, rate: float) -> None:
    """By medians, as a few rows may have been copied by hand, and all of them rounded."""
    usable = (stated > 0) & (true > 0)
    stated, true = stated[usable], true[usable]
    errors = np.abs(stated - true)
    if usable.any() and np.median(errors) > 0.05:
        ratio = float(np.median(true / stated))
        if abs(ratio - 1) > 0.02:
            raise InputError(
                f"the boxes' times are not this video's: if they are of this one, "
                f"give --fps {rate * ratio:.5g}"
            )


def _chosen(tracks: Tracks, wanted: Sequence[int | str] | None) -> Tracks:
    chosen: dict[int, Track] = {}
    for key in [wanted] if isinstance(wanted, int | str) else wanted or tracks:
        matches = {n: track for n, track in tracks.items() if str(key) in (str(n), track.name)}
        if not matches:
            there = ", ".join(f"{n} {track.name}".strip() for n, track in tracks.items())
            raise InputError(f"there is no target {key!r}, only {there}")
        chosen |= matches
    return Tracks(chosen)


def replay(footage: Footage, tracks: Tracks, numbers: range, videos: Sequence[FrameOutput]) -> None:
    with closing(frames_of(footage, numbers)) as frames:
        for frame in tqdm(frames, "Writing", len(numbers), unit="frame", disable=None):
            rows = tracks.at(frame.number)
            for video in videos:
                video.add(frame, rows)


def check_range(name: str, value: float, least: float, most: float) -> None:
    if not isinstance(value, Real) or not least <= value <= most:
        raise InputError(f"{name} must be from {least:g} to {most:g}, not {value!r}")
