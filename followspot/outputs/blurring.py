"""Covering targets so that they cannot be recognised, also where they only may be."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import cv2
import numpy as np

from followspot.footage.source import Frame
from followspot.outputs.edits import Edit, window_of
from followspot.tracks.rows import GIVEN, Rows
from followspot.tracks.smoothing import interpolate
from followspot.tracks.track import Track, runs_of
from followspot.tracks.tracks import Tracks

MARGIN = 0.4  # of the box's size, on each side
CELLS = 2  # patches of one colour along the target's longer side
WARNING = 0.15  # seconds beside a doubtful row, in which the box may be slipping already
LEAST_SPEED = 3.0  # target sizes a second at which a lost target is taken to move


class Cover(NamedTuple):
    """For each frame from a target's first row to its last."""

    first: int
    edges: np.ndarray  # (N, 4) left, top, right, bottom
    sizes: np.ndarray  # (N,) the target's longer side


class Blur:
    def __init__(self, tracks: Tracks) -> None:
        self.covers = [cover_of(track) for track in tracks.values()]

    def __call__(self, frame: Frame, rows: Rows) -> Iterator[Edit]:
        for first, edges, sizes in self.covers:
            place = frame.number - first
            if 0 <= place < len(edges) and (window := window_of(edges[place], frame.picture.shape)):
                yield Edit(window, partial(_obscure, cell=max(sizes[place] / CELLS, 4)))


def _obscure(pixels: np.ndarray, cell: float) -> None:
    """Only each cell's mean is kept, so no filter brings the detail back."""
    height, width = pixels.shape[:2]
    grid = max(round(width / cell), 1), max(round(height / cell), 1)
    means = cv2.resize(pixels, grid, interpolation=cv2.INTER_AREA)
    pixels[:] = cv2.resize(means, (width, height), interpolation=cv2.INTER_LINEAR)


def cover_of(track: Track) -> Cover:
    frames = np.arange(track.frames[0], track.frames[-1] + 1)
    times, places = np.interp(frames, track.frames, track.times), track.frames - frames[0]
    boxes = interpolate(frames, track.frames, track.boxes)
    lost, given, doubtful = np.zeros((3, len(frames)), bool)
    lost[places], given[places] = track.lost, (track.scores == GIVEN) & ~track.lost
    doubtful[:] = True  # as a frame without a row is
    doubtful[places] = track.doubtful
    warned = doubtful.copy()
    for run in runs_of(doubtful):
        early, late = times[run.start] - WARNING, times[run.stop - 1] + WARNING
        warned[np.searchsorted(times, early) : np.searchsorted(times, late, "right")] = True

    corners, sides = boxes[:, :2], boxes[:, 2:]
    low, high = corners - MARGIN * sides, corners + (1 + MARGIN) * sides
    sizes, speed = sides.max(1), _top_speed(track)
    for run in runs_of(warned & ~given):
        sure = [place for place in (run.start - 1, run.stop) if 0 <= place < len(frames)]
        size = sizes[run] = max(sizes[run].max(), sizes[sure].max(initial=0))
        since = np.abs(times[run, None] - times[sure]).min(1, initial=1e6)
        reach = max(LEAST_SPEED * size, speed) * since
        reach = np.where(lost[run], reach, np.minimum(reach, size))[:, None]
        low[run] = np.minimum(low[run], low[sure].min(0, initial=np.inf)) - reach
        high[run] = np.maximum(high[run], high[sure].max(0, initial=-np.inf)) + reach

    # A moving target is smeared towards where it was and will be.
    before, after = np.r_[0, : len(frames) - 1], np.r_[1 : len(frames), -1]
    low = np.minimum.reduce([low, low[before], low[after]])
    high = np.maximum.reduce([high, high[before], high[after]])
    return Cover(int(frames[0]), np.hstack([low, high]), sizes)


def _top_speed(track: Track) -> float:
    """Twice what the target is seldom seen to pass, in pixels a second."""
    sure = track.where(~track.doubtful)
    if len(sure) < 2:
        return 0
    steps = np.abs(np.diff(sure.centres, axis=0)).max(1)
    return 2 * float(np.percentile(steps / np.maximum(np.diff(sure.times), 1e-3), 95))
