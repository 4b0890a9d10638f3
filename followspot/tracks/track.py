"""One target's rows, held as columns."""

from bisect import bisect_left
from dataclasses import dataclass

import numpy as np

from followspot.boxes import Box
from followspot.tracks.rows import SURE, Reason, Row, Stamp

RECORD = np.dtype(
    [
        ("frame", np.int64),
        ("time", float),
        ("box", float, 4),
        ("score", float),
        ("lost", bool),
        ("keyframe", bool),
        ("flaw", np.uint8),
    ],
    align=True,
)


def record(stamp: Stamp, row: Row) -> np.ndarray:
    return np.array((*stamp, *row), RECORD)


@dataclass(frozen=True, eq=False)
class Track:
    """Each column is an array with an entry for every frame in which the target has a row."""

    records: np.ndarray  # of RECORD, by frame
    name: str = ""

    def __len__(self) -> int:
        return len(self.records)

    @property
    def frames(self) -> np.ndarray:
        return self.records["frame"]

    @property
    def times(self) -> np.ndarray:
        return self.records["time"]

    @property
    def boxes(self) -> np.ndarray:
        return self.records["box"]

    @property
    def scores(self) -> np.ndarray:
        return self.records["score"]

    @property
    def lost(self) -> np.ndarray:
        return self.records["lost"]

    @property
    def doubtful(self) -> np.ndarray:
        return self.lost | (self.scores < SURE)

    @property
    def centres(self) -> np.ndarray:
        return self.boxes[:, :2] + self.boxes[:, 2:] / 2

    def where(self, chosen: np.ndarray | slice) -> "Track":
        return Track(self.records[chosen], self.name)

    def within(self, frames: range) -> "Track":
        return self.where(slice(self._place(frames.start), self._place(frames.stop)))

    def at(self, frame: int) -> Row | None:
        place = self._place(frame)
        return self.entry(place)[1] if place < len(self) and self.frames[place] == frame else None

    def entry(self, place: int) -> tuple[Stamp, Row]:
        frame, time, box, score, lost, keyframe, flaw = self.records[place].item()
        return Stamp(frame, time), Row(Box(*box.tolist()), score, lost, keyframe, Reason(flaw))

    def pieces(self) -> list["Track"]:
        """Split wherever a frame has no row."""
        cuts = np.flatnonzero(np.diff(self.frames) > 1) + 1
        return [Track(part, self.name) for part in np.split(self.records, cuts) if len(part)]

    def _place(self, frame: int) -> int:
        return bisect_left(self.frames, frame)  # NumPy's own search would copy the column


def runs_of(flags: np.ndarray) -> list[slice]:
    """Each run of true values."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)).tolist()
    return list(map(slice, edges[::2], edges[1::2]))
