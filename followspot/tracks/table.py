"""A table as people and programs save it: text to a header, and rows of cells."""

import csv
import math
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import SupportsIndex

import numpy as np

from followspot.errors import InputError

ALIASES = {
    "frame": ("frameid", "frameidx", "frameindex", "frameno", "framenum", "framenumber"),
    "target": ("id", "objectid", "targetid", "track", "trackerid", "trackid"),
    "x": ("bbleft", "bboxleft", "bboxx", "left", "x1", "xmin", "xtl"),
    "y": ("bboxtop", "bboxy", "bbtop", "top", "y1", "ymin", "ytl"),
    "w": ("bboxw", "bboxwidth", "bbwidth", "width"),
    "h": ("bboxh", "bboxheight", "bbheight", "height"),
    "right": ("x2", "xbr", "xmax"),
    "bottom": ("y2", "ybr", "ymax"),
    "cx": ("centerx", "centrex", "xc", "xcenter", "xcentre"),
    "cy": ("centery", "centrey", "yc", "ycenter", "ycentre"),
}
KNOWN = {*ALIASES, *(alias for aliases in ALIASES.values() for alias in aliases)}
MISSING = {"", "#n/a", "n/a", "na", "nan", "none", "null"}
FLAGS = {"true": 1, "yes": 1, "false": 0, "no": 0}
TITLE_LINES = 50  # how far down a header may be
SEPARATOR = re.compile(r"\s*,\s*|\s+")
DECIMAL_COMMA = re.compile(r"[-+]?\d*,\d+(e[-+]?\d+)?", re.IGNORECASE)
MAYBE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")


@dataclass(frozen=True)
class Table:
    """Columns are asked for by their name in ALIASES, or else in lower case without spaces."""

    path: Path
    header: list[str]  # empty if the file has only numbers
    rows: list[list[str]]  # a row may stop short of the last columns
    lines: list[int]  # where each row is in the file, from 1

    def __len__(self) -> int:
        return len(self.rows)

    def error(self, index: SupportsIndex, problem: str) -> InputError:
        """For the row at `index`."""
        return InputError(f"line {self.lines[index]} of {self.path}: {problem}")

    def has(self, *names: str) -> bool:
        return all(map(self._places, names))

    def texts(self, name: str) -> list[str]:
        places = self._places(name)
        if len(places) != 1:
            count = "more than one" if places else "no"
            raise InputError(f"{self.path} has {count} column for {name!r}")
        return [row[places[0]] if places[0] < len(row) else "" for row in self.rows]

    def numbers(self, name: str) -> np.ndarray:
        """NaN where a cell is blank."""
        return np.array([self.number(cell, n) for n, cell in enumerate(self.texts(name))], float)

    def whole_numbers(self, name: str) -> np.ndarray:
        """Such as frame numbers: from 0, and in every row."""
        values = self.numbers(name)
        for index in np.flatnonzero(~((values >= 0) & (values < 2**31) & (values % 1 == 0))):
            cell = self.texts(name)[index][:40]
            raise self.error(index, f"{name} must be a whole number from 0, not {cell!r}")
        return values.astype(int)

    def flags(self, name: str) -> np.ndarray:
        """1, true or yes; against 0, false, no or a blank."""
        values = np.zeros(len(self), bool)
        for index, cell in enumerate(self.texts(name)):
            value = FLAGS[cell.lower()] if cell.lower() in FLAGS else self.number(cell, index)
            if value not in (0, 1) and not math.isnan(value):
                raise self.error(index, f"{name} must be 0 or 1, not {cell[:40]!r}")
            values[index] = value == 1
        return values

    def boxes(self) -> np.ndarray:
        """(N, 4) x, y, w, h, also from two corners or a centre. NaN where a row has no box."""
        forms = ("x", "y", "w", "h"), ("x", "y", "right", "bottom"), ("cx", "cy", "w", "h")
        names = next((names for names in forms if self.has(*names)), None)
        if names is None or self.has("x3"):  # then x1 to y2 are half of a polygon
            raise InputError(f"{self.path} has no box: its header must name x, y, w and h")
        boxes = np.column_stack([self.numbers(name) for name in names])
        self.check_whole(boxes)
        if "right" in names:
            boxes[:, 2:] -= boxes[:, :2]
        if "cx" in names:
            boxes[:, :2] -= boxes[:, 2:] / 2
        return boxes

    def check_whole(self, regions: np.ndarray) -> None:
        """Each row must have all of its numbers, or none."""
        for index in np.flatnonzero(np.isnan(regions).any(1) & ~np.isnan(regions).all(1)):
            raise self.error(index, "a part of the box is missing: give all of it, or none")

    def number(self, cell: str, index: int) -> float:
        """A cell of the row at `index`; NaN if it is blank."""
        if MAYBE_THOUSANDS.fullmatch(cell) and ("," in cell) != self._has_decimal_commas:
            raise self.error(index, f"{cell!r} may be thousands or a decimal: write it plainly")
        try:
            value = float(cell.replace(",", "."))
        except ValueError:
            if cell.lower() in MISSING:
                return math.nan
            raise self.error(index, f"{cell[:40]!r} is not a plain number") from None
        if math.isinf(value):
            raise self.error(index, f"{cell[:40]!r} is infinite")
        return value

    @cached_property
    def _has_decimal_commas(self) -> bool:
        cells = (cell for row in self.rows for cell in row if "," in cell)
        return any(DECIMAL_COMMA.fullmatch(c) and not MAYBE_THOUSANDS.fullmatch(c) for c in cells)

    def _places(self, name: str) -> list[int]:
        spellings = (name,) if name in self.header else ALIASES.get(name, ())
        return [place for place, column in enumerate(self.header) if column in spellings]


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text: save it as UTF-8") from None


def read_table(path: Path, keep_blank: bool = False) -> Table:
    """The header is the first line that names two known columns, and lines above it are titles.

    A row of bare separators is left out, unless `keep_blank`. An empty line always is.
    """
    lines = read_text(path).split("\n")
    try:
        for number, line in enumerate(lines[:TITLE_LINES]):
            if delimiter := _header_delimiter(line):
                return _with_header(path, lines, number, delimiter, keep_blank)
        return _without_header(path, lines, keep_blank)
    except csv.Error as error:
        raise InputError(f"cannot read {path} as a table: {error}") from None


def _column_name(cell: str) -> str:
    """`bb_left`, `BB Left` and `bb-left (px)` are one name."""
    return re.sub(r"[(\[](px|pixels?|s)[)\]]|[\W_]", "", cell.casefold())


def _header_delimiter(line: str) -> str | None:
    if not re.search(r"[a-zA-Z]", line):
        return None
    for delimiter in ",;\t ":
        cells = next(csv.reader([line.strip()], delimiter=delimiter, skipinitialspace=True))
        names = set(filter(None, map(_column_name, cells)))
        # Words of a title may be names too, so between spaces it takes a box's four.
        if len(names & KNOWN) >= (4 if delimiter == " " else 2):
            return delimiter
    return None


def _with_header(
    path: Path, lines: list[str], first: int, delimiter: str, keep_blank: bool
) -> Table:
    text = (line.strip(" ") + "\n" for line in [lines[first].lstrip("# "), *lines[first + 1 :]])
    reader = csv.reader(text, delimiter=delimiter, skipinitialspace=True)
    table = Table(path, list(map(_column_name, next(reader))), [], [])
    for raw in reader:
        cells = [cell.strip() for cell in raw]
        if any(cells) or (keep_blank and len(cells) > 1):
            table.rows.append(cells)
            table.lines.append(first + reader.line_num)
            shifted = delimiter == " " and len(cells) < len(table.header)
            if shifted or any(cells[len(table.header) :]):
                problem = f"it has {len(cells)} values, but the header names {len(table.header)}"
                raise table.error(-1, problem)
    return table


def _without_header(path: Path, lines: list[str], keep_blank: bool) -> Table:
    """Benchmarks' files mix their separators, so each line is split by its own."""
    table = Table(path, [], [], [])
    for number, line in enumerate(lines, 1):
        if ";" in line or '"' in line:
            delimiter = next((mark for mark in ";\t," if mark in line), " ")
            row = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
            cells = [cell.strip() for cell in row]
        elif " " in line or ",\t" in line:
            cells = SEPARATOR.split(line.strip())
        else:
            cells = line.split("\t" if "\t" in line else ",")
        kept = keep_blank and len(cells) > 2
        while cells and not cells[-1]:
            cells.pop()
        if cells or kept:
            table.rows.append(cells)
            table.lines.append(number)
    return table
