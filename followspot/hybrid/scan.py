"""Where to look for a lost target: ever farther from where it was, until the frame is covered."""

import itertools
import math
from collections.abc import Iterator

import numpy as np

STEP = 0.6  # of a view's side, so that a target is well inside some view
LEAST_STEP = 16  # pixels
SWEEP_FRAMES, MOST_VIEWS = 20, 6
RAMP = 3  # frames for each further view a frame: most losses are brief
ZOOMS = (0.85, 0.5, 0.85, 1.4)  # the target may come back at another size


def scan(
    origin: np.ndarray, side: float, frame_size: np.ndarray
) -> Iterator[list[tuple[np.ndarray, float]]]:
    """For each frame, a few views: their centres, and their zooms relative to views of `side`."""
    frames = itertools.count()
    for zoom in itertools.cycle(ZOOMS):
        counts = np.ceil(frame_size / (max(STEP * side / zoom, LEAST_STEP))).astype(int)
        axes = [
            (np.arange(count) + 0.5) * size / count
            for count, size in zip(counts, frame_size, strict=True)
        ]
        centres = np.stack(np.meshgrid(*axes), -1).reshape(-1, 2)
        centres = centres[np.square(centres - origin).sum(1).argsort()]
        share = min(math.ceil(len(centres) / SWEEP_FRAMES), MOST_VIEWS)
        while len(centres):
            count = min(share, 1 + next(frames) // RAMP)
            yield [(centre, zoom) for centre in centres[:count]]
            centres = centres[count:]
