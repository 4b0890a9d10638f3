"""A video's boxes as users have them: a row a frame, a CSV with a header, or MOT text."""

import math
import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from followspot.datasets.tables import Regions, regions_of
from followspot.errors import InputError
from followspot.tracks.table import Table, read_table

MOT_START = ["frame", "id", "bbleft", "bbtop", "bbwidth", "bbheight"]
MOT_HEADERS = {
    9: [*MOT_START, "considered", "class", "visibility"],
    10: [*MOT_START, "confidence", "worldx", "worldy", "worldz"],
}
PANDAS_INDEX = {"", "unnamed0"}  # what the first column is called
ABSENT_COLUMNS = ("lost", "absent", "outside")
MAX_FRAMES = 10**7


class Labelled(NamedTuple):
    """One target, with a row for every frame."""

    boxes: np.ndarray  # NaN where it has none
    corners: np.ndarray | None
    listed: np.ndarray  # whether the file has a row for the frame


@dataclass(frozen=True)
class Labels:
    table: Table

    @classmethod
    def read(cls, path: Path) -> "Labels":
        """MOT text gets the header that it lacks, and pandas' index stands in for frames."""
        table = read_table(path, keep_blank=True)
        if table.header and table.header[0] in PANDAS_INDEX and not table.has("frame"):
            return cls(replace(table, header=["framenumber", *table.header[1:]]))
        header = MOT_HEADERS.get(len(table.rows[0])) if table.rows and not table.header else None
        if header and all(_is_mot_row(row, len(header)) for row in table.rows if row):
            return cls(replace(table, header=header))
        return cls(table)

    @property
    def is_mot(self) -> bool:
        return self.table.has("frame", "bbleft")

    @property
    def is_ours(self) -> bool:
        return {"frame", "target"} <= set(self.table.header)

    def targets(self, length: int | None, origin: int, as_truth: bool) -> dict[str, Labelled]:
        """By id. Each has the video's `length`, or more rows if the file says so.

        `origin` is the first pixel's number, unless the format has its own. In a truth, a row
        that is marked as absent has no box.
        """
        numbered = self._has_frame_numbers()
        table = self._filled_rows() if numbered else self.rows_within(length or 0)
        boxes, corners = regions = regions_of(table, 0 if self.is_mot or self.is_ours else origin)
        if as_truth:
            if not table.header:
                _check_plausible(regions, table)
            for part in (boxes,) if corners is None else (boxes, corners):
                part[_absent(table)] = np.nan
        if not numbered:
            return {"": Labelled(boxes, corners, np.ones(len(table), bool))}
        frames = self._from_zero(table.whole_numbers("frame"), length)
        count = max(length or 0, int(frames.max()) + 1)
        if count > MAX_FRAMES:
            raise table.error(int(frames.argmax()), f"the limit is {MAX_FRAMES} frames")
        return {
            target: _spread(regions, rows, frames[rows], count)
            for target, rows in _rows_by_target(table, frames, boxes).items()
        }

    def rows_within(self, length: int) -> Table:
        """Blank rows at the end are frames up to `length`, and a spreadsheet's padding after."""
        end = len(self.table)
        while end > length and not any(self.table.rows[end - 1]):
            end -= 1
        return replace(self.table, rows=self.table.rows[:end], lines=self.table.lines[:end])

    def _filled_rows(self) -> Table:
        rows, lines = self.table.rows, self.table.lines
        kept = [index for index, row in enumerate(rows) if any(row)]
        return replace(self.table, rows=[rows[n] for n in kept], lines=[lines[n] for n in kept])

    def _has_frame_numbers(self) -> bool:
        """A column of file names or dates does not count."""
        cells = self.table.texts("frame") if self.table.has("frame") else []
        return any(re.fullmatch(r"\d+([.,]\d*e\+\d+|[.,]0*)?", cell) for cell in cells)

    def _from_zero(self, frames: np.ndarray, length: int | None) -> np.ndarray:
        if self.is_ours or frames.min() == 0:
            return frames
        if self.is_mot or frames.max() == length or (length is None and frames.min() == 1):
            return frames - 1
        numbers, ranks = np.unique(frames, return_inverse=True)
        if len(numbers) == length:  # such as a cut, under the frame numbers of the whole
            return ranks
        if length and frames.max() > length:
            return frames
        raise InputError(
            f"{self.table.path} starts at frame {frames.min()}, so it may count from 0 or from 1: "
            "add rows for the video's first and last frames, blank if the target is absent"
        )


def _is_mot_row(row: list[str], width: int) -> bool:
    """Other tables of this width have no whole frame and id, or no flag or score after the box."""
    try:
        frame, target, flag = (float(row[place].replace(",", ".")) for place in (0, 1, 6))
    except (IndexError, ValueError):
        return False
    return len(row) == width and frame % 1 == target % 1 == 0 and abs(flag) <= 1


def _absent(table: Table) -> np.ndarray:
    absent = np.zeros(len(table), bool)
    for name in filter(table.has, ABSENT_COLUMNS):
        absent |= table.flags(name)
    return absent | (table.numbers("considered") == 0) if table.has("considered") else absent


def _rows_by_target(table: Table, frames: np.ndarray, boxes: np.ndarray) -> dict[str, list[int]]:
    ids = table.texts("target") if table.has("target") else [""] * len(table)
    has_ids = any(ids)
    found: dict[str, dict[int, int]] = {}
    for index, (text, frame) in enumerate(zip(ids, frames.tolist(), strict=True)):
        if text or not has_ids:
            rows = found.setdefault(re.sub(r"^(\d+)[.,]0+$", r"\1", text), {})
            if rows.setdefault(frame, index) != index:
                raise table.error(index, "an earlier row has the same frame and target")
        elif np.isfinite(boxes[index]).all():
            raise table.error(index, "it has a box, but no target")
    return {target: list(rows.values()) for target, rows in found.items()}


def _spread(regions: Regions, rows: list[int], frames: np.ndarray, count: int) -> Labelled:
    def placed(values: np.ndarray) -> np.ndarray:
        whole = np.full((count, *values.shape[1:]), np.nan)
        whole[frames] = values[rows]
        return whole

    boxes, corners = regions
    listed = np.isin(np.arange(count), frames)
    return Labelled(placed(boxes), None if corners is None else placed(corners), listed)


def _check_plausible(regions: Regions, table: Table) -> None:
    """Without a header, only the numbers can show that they are something else."""
    boxes, corners = regions
    real = (boxes[:, 2:] > 0).all(1)
    if not real.any():
        return
    if corners is not None and not _are_outlines(corners[real]):
        raise InputError(
            f"the eight columns of {table.path} are not the corners of a box: "
            "add a header that names x, y, w and h, or x1, y1 to x4, y4"
        )
    places, sizes = boxes[real, :2], boxes[real, 2:]
    travel = places.std(0).sum()
    if (sizes > places).all() and travel > 5 and (sizes - places).std(0).sum() < travel / 2:
        raise InputError(
            f"{table.path} seems to hold two corners a row, not a corner and a size: "
            "add the header x1,y1,x2,y2, or else x,y,w,h"
        )


def _are_outlines(corners: np.ndarray) -> bool:
    """Each nearly fills its tightest rectangle, and the first column does not count frames."""
    sample = corners[:: 1 + len(corners) // 50].astype(np.float32)
    fills = [
        cv2.contourArea(cv2.convexHull(points)) / (math.prod(cv2.minAreaRect(points)[1]) + 1e-6)
        for points in sample
    ]
    first = corners[:, 0, 0]
    counts_frames = len(first) > 2 and first[0] in (0, 1) and (np.diff(first) == 1).all()
    return bool(np.median(fills) > 0.7 and not counts_frames)
