"""Benchmarks' plain files: rows of numbers, lists of names, and JSON."""

import json
import re
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from followspot.boxes import are_fractions, corners_of
from followspot.errors import InputError
from followspot.tracks.table import Table, read_table, read_text

Regions = tuple[np.ndarray, np.ndarray | None]  # (N, 4) boxes, and (N, 4, 2) corners if rotated
CORNER_COLUMNS = ("x1", "y1", "x2", "y2", "x3", "y3", "x4", "y4")


def read_names(path: Path) -> list[str]:
    return list(dict.fromkeys(filter(None, map(str.strip, read_text(path).splitlines()))))


def read_json(path: Path) -> Any:
    text = read_text(path)
    try:
        return json.loads(text)
    except RecursionError:
        raise InputError(f"cannot read {path} as JSON: it is nested too deeply") from None
    except ValueError as error:
        raise InputError(f"cannot read {path} as JSON: {error}") from None


def read_flags(path: Path) -> np.ndarray:
    """One number a frame, in a column or in a row."""
    values = padded_rows(read_table(path))[0]
    return values[~np.isnan(values)]


def padded_rows(
    table: Table, widths: tuple[int, ...] | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Rows padded with NaN to the longest, and each row's length: 0, or one of `widths`."""
    counts = np.fromiter(map(len, table.rows), int, len(table))
    try:
        flat = np.fromiter(map(float, chain.from_iterable(table.rows)), float, counts.sum())
    except ValueError:  # blank cells, decimal commas or words
        _check_for_words(table)
        flat = np.array([table.number(cell, n) for n, row in enumerate(table.rows) for cell in row])
    for index in np.flatnonzero(~np.isin(counts, (0, *widths))) if widths else ():
        raise table.error(
            index,
            f"it has {counts[index]} values, not a box's 4 or a polygon's 8: "
            "add a header that names x, y, w and h",
        )
    values = np.full((len(table), counts.max(initial=min(widths or [1]))), np.nan)
    values[np.arange(values.shape[1]) < counts[:, None]] = flat
    return values, counts


def _check_for_words(table: Table) -> None:
    for index, row in enumerate(table.rows):
        if row and re.fullmatch(r"m-?\d+", row[0]):
            raise table.error(index, "it is a mask, as from VOT2020 on, and only boxes are scored")
    if (first := table.rows[0]) and re.match(r"(?!na|null|none|n/a)[^\W\d]", first[0].lower()):
        raise InputError(
            f"{table.path} starts with {' '.join(first)[:60]!r}: "
            "the first row must be numbers, or a header that names x, y, w and h"
        )


def read_regions(path: Path, origin: int = 0) -> Regions:
    """A row a frame. `origin` is what the file calls the first pixel."""
    return regions_of(read_table(path), origin)


def regions_of(table: Table, origin: int = 0) -> Regions:
    """0-based, and NaN where a row is blank."""
    if not table.header:
        values, counts = padded_rows(table, (4, 8))
    elif table.has(*CORNER_COLUMNS):
        values = np.column_stack([table.numbers(name) for name in CORNER_COLUMNS])
        counts = np.full(len(table), 8)
    else:
        values, counts = table.boxes(), np.full(len(table), 4)
    for index in np.flatnonzero(np.isinf(values).any(1)):
        raise table.error(index, "it holds an infinite value")
    given = np.count_nonzero(~np.isnan(values), axis=1)
    for index in np.flatnonzero((given > 0) & (given < counts)):
        raise table.error(index, "a part of the box is missing: give all of it, or none")
    check_pixels(values, table.path)
    return as_regions(values, counts, origin)


def check_pixels(values: np.ndarray, path: Path) -> None:
    """`values` has a box or a polygon a row."""
    boxes = values[:, :4]
    real = boxes[(boxes[:, 2:] > 0).all(1)] if boxes.shape[1] == 4 else boxes[:0]
    if len(real) and are_fractions(real):
        raise InputError(f"{path} holds fractions of the frame: give its boxes in pixels")


def as_regions(values: np.ndarray, counts: np.ndarray, origin: int = 0) -> Regions:
    """Rows of four or eight numbers as boxes and corners. Other rows become NaN."""
    boxes, is_polygon = np.full((len(values), 4), np.nan), counts == 8
    if values.shape[1] >= 4:
        boxes[counts == 4] = values[counts == 4, :4] - [origin, origin, 0, 0]
    if not is_polygon.any():
        return boxes, None
    corners = corners_of(boxes)
    corners[is_polygon] = polygons = values[is_polygon].reshape(-1, 4, 2) - origin
    boxes[is_polygon] = np.hstack([polygons.min(1), np.ptp(polygons, axis=1)])
    return boxes, corners


def mark_absent(boxes: np.ndarray, absent: np.ndarray, source: Path) -> None:
    if len(absent) != len(boxes):
        raise InputError(f"{source} has {len(absent)} values for {len(boxes)} rows of truth")
    boxes[absent] = np.nan
