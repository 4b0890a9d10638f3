"""Boxes as text: our CSV, and MOT's format."""

import zipfile
from pathlib import Path

from followspot.footage.source import Frame
from followspot.outputs import Estimates
from followspot.storage import replacing

CSV_HEADER = "frame,time,target,x,y,w,h,score,lost,keyframe\n"
MOT_LABEL = "target"


class RowFile:
    """A write that fails is taken back, so the file always ends in a whole row."""

    def __init__(self, path: Path) -> None:
        self.path, self.file, self.size = path, path.open("wb", buffering=0), 0

    def write(self, rows: str) -> None:
        data, done = rows.encode(), 0
        try:
            while done < len(data):
                done += self.file.write(data[done:])
        except OSError as error:
            if self.path.is_file():
                self.file.truncate(self.size)
            raise OSError(error.errno, error.strerror, str(self.path)) from None
        self.size += done

    def close(self) -> None:
        self.file.close()


class BoxTable(RowFile):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self.write(CSV_HEADER)

    def add(self, frame: Frame, estimates: Estimates) -> None:
        self.write(
            "".join(
                f"{frame.number},{frame.time:.6f},{target},{_numbers(estimate.box)},"
                f"{estimate.score:.4f},{estimate.lost:d},{estimate.keyframe:d}\n"
                for target, estimate in estimates.items()
            )
        )


class MotTable(RowFile):
    """Frames and targets count from 1, and a lost target has no row. A .zip is CVAT's archive."""

    def __init__(self, path: Path) -> None:
        self.archive = path if path.suffix.lower() == ".zip" else None
        super().__init__(path.with_name(f".{path.name}.txt") if self.archive else path)

    def add(self, frame: Frame, estimates: Estimates) -> None:
        self.write(
            "".join(
                f"{frame.number + 1},{target + 1},{_numbers(estimate.box)},1,1,1\n"
                for target, estimate in estimates.items()
                if not estimate.lost
            )
        )

    def close(self) -> None:
        super().close()
        if self.archive:
            with replacing(self.archive) as scratch, zipfile.ZipFile(scratch, "w") as archive:
                archive.write(self.path, "gt/gt.txt", zipfile.ZIP_DEFLATED)
                archive.writestr("gt/labels.txt", f"{MOT_LABEL}\n")
            self.path.unlink()


def _numbers(box: tuple[float, ...]) -> str:
    return "{:.2f},{:.2f},{:.2f},{:.2f}".format(*box)
