"""Text files of numbers: truth, labels and results."""

import re
from itertools import chain
from pathlib import Path

import numpy as np

from followspot.boxes import corners_of
from followspot.errors import InputError

BOX_HEADERS = (
    ("x", "y", "w", "h"),
    ("x", "y", "width", "height"),
    ("left", "top", "width", "height"),
)


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text: save it as UTF-8") from None


def read_names(path: Path) -> list[str]:
    return list(dict.fromkeys(filter(None, map(str.strip, read_text(path).splitlines()))))


def _cells(path: Path) -> list[list[str]]:
    """Each row's cells. With semicolons between cells, a comma is a decimal mark."""
    text = read_text(path).replace('"', " ")
    text = text.replace(",", ".").replace(";", " ") if ";" in text else text.replace(",", " ")
    rows = list(filter(None, map(str.split, text.splitlines())))
    if not rows or any(re.match(r"[-+.\d]|nan$", cell, re.IGNORECASE) for cell in rows[0]):
        return rows
    header = [cell.lower() for cell in rows[0]]
    for names in BOX_HEADERS:
        if set(names) <= set(header):
            for number, row in enumerate(rows, 1):
                if len(row) != len(header):
                    raise InputError(
                        f"row {number} of {path} has {len(row)} values, "
                        f"but its header names {len(header)}"
                    )
            return [[row[header.index(name)] for name in names] for row in rows[1:]]
    raise InputError(
        f"{path} starts with {' '.join(rows[0])[:60]!r}: "
        "the first row must be a box, or a header that names x, y, w and h"
    )


def read_rows(path: Path, widths: tuple[int, ...] | None = None) -> tuple[np.ndarray, np.ndarray]:
    """Rows padded with NaN to the longest, and each row's length, which is one of `widths`."""
    rows = _cells(path)
    counts = np.fromiter(map(len, rows), int, len(rows))
    if widths and len(wrong := np.flatnonzero(~np.isin(counts, widths))):
        raise InputError(
            f"row {wrong[0] + 1} of {path} has {counts[wrong[0]]} values, "
            f"not {' or '.join(map(str, widths))}"
        )
    table = np.full((len(rows), counts.max(initial=min(widths or [1]))), np.nan)
    try:
        values = np.fromiter(map(float, chain.from_iterable(rows)), float, counts.sum())
    except ValueError as error:
        raise InputError(f"{path}: {error}; write NaN for a missing value") from None
    table[np.arange(table.shape[1]) < counts[:, None]] = values
    return table, counts


def read_flags(path: Path) -> np.ndarray:
    """One number a frame, in a column or in a row."""
    table = read_rows(path)[0]
    return table[~np.isnan(table)]


def read_regions(path: Path, origin: int = 0) -> tuple[np.ndarray, np.ndarray | None]:
    """(N, 4) 0-based boxes, and (N, 4, 2) corners if any row is a polygon."""
    table, counts = read_rows(path, (4, 8))
    if len(endless := np.flatnonzero(np.isinf(table).any(1))):
        raise InputError(f"row {endless[0] + 1} of {path} holds an infinite value")
    return as_regions(table, counts, origin)


def as_regions(
    table: np.ndarray, counts: np.ndarray, origin: int = 0
) -> tuple[np.ndarray, np.ndarray | None]:
    """Rows of four or eight numbers as boxes and corners. Other rows become NaN."""
    boxes, is_polygon = np.full((len(table), 4), np.nan), counts == 8
    if table.shape[1] >= 4:
        boxes[counts == 4] = table[counts == 4, :4] - [origin, origin, 0, 0]
    if not is_polygon.any():
        return boxes, None
    corners = corners_of(boxes)
    corners[is_polygon] = polygons = table[is_polygon].reshape(-1, 4, 2) - origin
    boxes[is_polygon] = np.hstack([polygons.min(1), np.ptp(polygons, axis=1)])
    return boxes, corners


def mark_absent(boxes: np.ndarray, absent: np.ndarray, source: Path) -> None:
    if len(absent) != len(boxes):
        raise InputError(f"{source} has {len(absent)} values for {len(boxes)} rows of truth")
    boxes[absent] = np.nan
