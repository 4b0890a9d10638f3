"""Boxes as text, row by row: our CSV, and MOT's format."""

import shutil
import sys
import tempfile
import zipfile
from collections.abc import Iterable, Mapping
from pathlib import Path

from followspot.outputs.claims import STANDARD_OUTPUT
from followspot.outputs.labels import Classes
from followspot.storage import replacing
from followspot.tracks.rows import Rows, Stamp
from followspot.tracks.tracks import csv_box, csv_header, csv_lines


class RowFile:
    """A write that fails is taken back, so the file always ends in a whole row."""

    def __init__(self, path: Path) -> None:
        self.path, self.size = path, 0
        self.file = sys.stdout.buffer if path == STANDARD_OUTPUT else path.open("wb", buffering=0)

    def write(self, rows: str) -> None:
        data, done = rows.encode(), 0
        try:
            while done < len(data):
                done += self.file.write(data[done:])
            self.file.flush()
        except OSError as error:
            if self.path != STANDARD_OUTPUT and self.path.is_file():
                self.file.truncate(self.size)
            raise OSError(error.errno, error.strerror, str(self.path)) from None
        self.size += done

    def close(self) -> None:
        if self.path != STANDARD_OUTPUT:
            self.file.close()


class BoxTable(RowFile):
    def __init__(self, path: Path, names: Mapping[int, str]) -> None:
        super().__init__(path)
        self.names = names
        self.write(csv_header(names))

    def add(self, stamp: Stamp, rows: Rows) -> None:
        self.write(csv_lines(stamp, rows, self.names))


class MotTable(RowFile):
    """Frames, targets and classes count from 1, and a lost target has no row.

    A .zip is CVAT's archive.
    """

    def __init__(self, path: Path, targets: Iterable[int], names: Mapping[int, str]) -> None:
        self.archive = path if path.suffix.lower() == ".zip" else None
        self.classes = Classes.of(targets, names)
        super().__init__(Path(tempfile.mkdtemp(), "gt.txt") if self.archive else path)

    def add(self, stamp: Stamp, rows: Rows) -> None:
        self.write(
            "".join(
                f"{stamp.number + 1},{target + 1},{csv_box(row)},"
                f"1,{self.classes.numbers[target] + 1},1\n"
                for target, row in rows.items()
                if not row.lost
            )
        )

    def close(self) -> None:
        super().close()
        if self.archive:
            try:
                with replacing(self.archive) as scratch, zipfile.ZipFile(scratch, "w") as archive:
                    archive.write(self.path, "gt/gt.txt", zipfile.ZIP_DEFLATED)
                    archive.writestr("gt/labels.txt", "\n".join([*self.classes.names, ""]))
            finally:
                shutil.rmtree(self.path.parent)
