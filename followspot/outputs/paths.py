"""Where each target's centre is, and how fast it moves."""

from collections.abc import Iterator

import numpy as np

from followspot.tracks.names import as_cell
from followspot.tracks.smoothing import smooth
from followspot.tracks.tracks import Tracks


def path_lines(tracks: Tracks, scale: float, smoothing: float) -> Iterator[str]:
    """`scale` is in units a pixel, and `smoothing` in seconds."""
    yield "frame,time,target,x,y,vx,vy,speed,distance,name\n"
    for target, track in tracks.items():
        distance, name = 0.0, as_cell(track.name)
        for piece in track.where(~track.lost).pieces():  # nothing is guessed across a gap
            centres = piece.centres * scale
            path, velocities = smooth(piece.times, centres, smoothing)
            if len(piece) == 1:
                velocities[:] = np.nan
            steps = np.linalg.norm(np.diff(path, axis=0, prepend=path[:1]), axis=1)
            distances, speeds = distance + steps.cumsum(), np.linalg.norm(velocities, axis=1)
            distance = distances[-1]
            table = np.column_stack([centres, velocities, speeds, distances]).tolist()
            for frame, time, values in zip(piece.frames, piece.times, table, strict=True):
                cells = ",".join(f"{value:.7g}" for value in values).replace("nan", "")
                yield f"{frame},{time:.6f},{target},{cells},{name}\n"
