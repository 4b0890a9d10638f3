"""The files of one run of `track`, checked before any of them is touched."""

import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from followspot.errors import InputError
from followspot.footage.source import Footage
from followspot.outputs import Output
from followspot.outputs.tables import BoxTable, MotTable
from followspot.outputs.video_writer import check_video_name
from followspot.outputs.videos import CroppedVideo, RenderedVideo


@dataclass(frozen=True)
class OutputPlan:
    """With several `targets`, each one's crop is NAME-ID.mp4."""

    table: Path
    render: Path | None = None
    mot: Path | None = None
    crop: Path | None = None
    targets: int = 1

    @property
    def crops(self) -> list[Path]:
        if self.crop is None or self.targets == 1:
            return [self.crop] if self.crop else []
        return [self.crop.with_stem(f"{self.crop.stem}-{n}") for n in range(self.targets)]

    @property
    def paths(self) -> list[Path]:
        return [*filter(None, (self.table, self.mot, self.render)), *self.crops]

    def check(self, inputs: list[Path]) -> None:
        for path in filter(None, (self.render, self.crop)):
            check_video_name(path)
        path, uses = Counter(path.resolve() for path in self.paths).most_common(1)[0]
        if uses > 1:
            raise InputError(f"two outputs cannot both go to {path}")
        for path in filter(Path.exists, self.paths):
            if path.is_dir():
                raise InputError(f"{path} is a folder: name a file")
            if any(map(path.samefile, filter(Path.exists, inputs))):
                raise InputError(f"{path} is the input, and would be overwritten")

    def open(self, footage: Footage) -> Iterator[Output]:
        for path in self.paths:
            path.parent.mkdir(parents=True, exist_ok=True)
            if not os.access(path if path.exists() else path.parent, os.W_OK):
                raise InputError(f"{path} cannot be written")
        yield BoxTable(self.table)
        if self.mot:
            yield MotTable(self.mot)
        if self.render:
            yield RenderedVideo(self.render, footage)
        for target, path in enumerate(self.crops):
            yield CroppedVideo(path, footage, target)
