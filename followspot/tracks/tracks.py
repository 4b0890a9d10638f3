"""All the targets of a video, and their CSV."""

import heapq
import math
import os
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import groupby
from pathlib import Path

import numpy as np

from followspot.errors import InputError
from followspot.storage import replacing
from followspot.tracking.group import check_count
from followspot.tracks.doubts import Doubt, DoubtFinder
from followspot.tracks.names import as_cell, read_targets
from followspot.tracks.rows import GIVEN, Row, Rows, Stamp
from followspot.tracks.table import Table, read_table
from followspot.tracks.track import RECORD, Track, record

COLUMNS = ("frame", "time", "target", "x", "y", "w", "h", "score", "lost", "keyframe")
FARTHEST = 1e6  # pixels


class Tracks(Mapping[int, Track]):
    """Each target's `Track`, by its number."""

    def __init__(self, tracks: Mapping[int, Track]) -> None:
        self._tracks = dict(sorted(tracks.items()))

    def __getitem__(self, target: int) -> Track:
        return self._tracks[target]

    def __iter__(self) -> Iterator[int]:
        return iter(self._tracks)

    def __len__(self) -> int:
        return len(self._tracks)

    def __repr__(self) -> str:
        return f"<Tracks: {len(self)} targets, {sum(map(len, self.values()))} rows>"

    @property
    def names(self) -> dict[int, str]:
        return {target: track.name for target, track in self.items() if track.name}

    def at(self, frame: int) -> Rows:
        return {target: row for target, track in self.items() if (row := track.at(frame))}

    def by_frame(self) -> Iterator[tuple[Stamp, Rows]]:
        """The frames that have a row."""

        def entries(target: int) -> Iterator[tuple[int, int, Stamp, Row]]:
            for stamp, row in map(self[target].entry, range(len(self[target]))):
                yield stamp.number, target, stamp, row

        for _, group in groupby(heapq.merge(*map(entries, self)), lambda entry: entry[0]):
            _, targets, stamps, rows = zip(*group, strict=True)
            yield stamps[0], dict(zip(targets, rows, strict=True))

    def doubts(self) -> list[Doubt]:
        finder = DoubtFinder()
        for target, track in self.items():
            finder.add_track(target, track)
        return sorted(finder.doubts, key=lambda doubt: doubt.first.number)

    def write(self, path: str | os.PathLike) -> None:
        names = self.names
        with replacing(Path(path)) as scratch, scratch.open("wb") as file:
            file.write(csv_header(names).encode())
            file.writelines(csv_lines(*entry, names).encode() for entry in self.by_frame())

    @classmethod
    def read(cls, path: str | os.PathLike) -> "Tracks":
        """Only `frame` and the box are needed. A row without a score is one that the user gave."""
        table = read_table(Path(path))
        records = _records(table)
        targets, names = read_targets(table)
        check_count(len(set(targets)))
        tracks, column = {}, np.array(targets, int)
        for target in set(targets):
            places = np.flatnonzero(column == target)
            places = places[np.argsort(records["frame"][places], kind="stable")]
            own = records[places]
            for twice in np.flatnonzero(np.diff(own["frame"]) == 0):
                problem = f"target {target} has two rows for frame {own['frame'][twice]}"
                raise table.error(places[twice + 1], problem)
            _hold_boxes(own, f"target {target} has no box in {path}")
            tracks[target] = Track(own, names.get(target, ""))
        return cls(tracks)


def _records(table: Table) -> np.ndarray:
    records = np.zeros(len(table), RECORD)
    records["box"] = boxes = table.boxes()
    records["frame"] = table.whole_numbers("frame")
    records["time"] = table.numbers("time") if table.has("time") else np.nan
    records["keyframe"] = table.flags("keyframe") if table.has("keyframe") else True
    empty = np.isnan(boxes[:, 0]) | (boxes[:, 2:] == 0).all(1)
    records["box"][empty] = np.nan
    records["lost"] = lost = empty | (table.has("lost") and table.flags("lost"))
    scores = table.numbers("score") if table.has("score") else np.full(len(table), np.nan)
    records["score"] = np.where(np.isnan(scores), np.where(lost, 0, GIVEN), scores)
    for wrong, problem in (
        (~empty & (boxes[:, 2:] <= 0).any(1), "the box's width and height must be above 0"),
        ((np.abs(boxes) > FARTHEST).any(1), "the box is far outside any frame"),
        ((scores < 0) | (scores > 1), "score must be from 0 to 1"),
    ):
        if wrong.any():
            raise table.error(int(wrong.argmax()), problem)
    return records


def _hold_boxes(records: np.ndarray, problem: str) -> None:
    """A row whose box was wiped takes the one before it, as a lost row does."""
    filled = np.flatnonzero(~np.isnan(records["box"][:, 0]))
    if not len(filled):
        raise InputError(problem)
    before = np.searchsorted(filled, np.arange(len(records)), "right") - 1
    records["box"] = records["box"][filled[np.maximum(before, 0)]]


def csv_header(names: Mapping[int, str]) -> str:
    return ",".join(COLUMNS) + (",name\n" if names else "\n")


def csv_lines(stamp: Stamp, rows: Rows, names: Mapping[int, str]) -> str:
    time = "" if math.isnan(stamp.time) else f"{stamp.time:.6f}"
    return "".join(
        f"{stamp.number},{time},{target},{csv_box(row)},{row.score:.4f},{row.lost:d},{row.keyframe:d}"
        + (f",{as_cell(names.get(target, ''))}\n" if names else "\n")
        for target, row in rows.items()
    )


def csv_box(row: Row) -> str:
    return "{:.2f},{:.2f},{:.2f},{:.2f}".format(*row.box)


class Recorder:
    """Collects rows compactly, with their frames in any order."""

    def __init__(self) -> None:
        self.data: defaultdict[int, bytearray] = defaultdict(bytearray)

    def add(self, stamp: Stamp, rows: Rows) -> None:
        for target, row in rows.items():
            self.data[target] += record(stamp, row).tobytes()

    def tracks(self, names: Mapping[int, str]) -> Tracks:
        tracks = {}
        for target, data in self.data.items():
            records = np.frombuffer(data, RECORD)
            tracks[target] = Track(records[np.argsort(records["frame"])], names.get(target, ""))
        return Tracks(tracks)
