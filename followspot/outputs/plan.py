"""The files of one run of `track`, checked before any of them is touched."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from followspot.footage.source import Footage
from followspot.outputs import Outputs
from followspot.outputs.claims import check_outputs, claimed
from followspot.outputs.drawing import Captions
from followspot.outputs.tables import BoxTable, MotTable
from followspot.outputs.video_writer import check_video_name
from followspot.outputs.videos import CroppedVideo, RenderedVideo, crop_paths
from followspot.tracks.cues import Cues


@dataclass(frozen=True)
class OutputPlan:
    table: Path
    render: Path | None = None
    mot: Path | None = None
    crop: Path | None = None

    def paths(self, cues: Cues) -> list[Path]:
        return [*filter(None, (self.table, self.mot, self.render)), *self._crops(cues).values()]

    def check(self, cues: Cues, inputs: list[Path]) -> None:
        for path in filter(None, (self.render, self.crop)):
            check_video_name(path)
        check_outputs(self.paths(cues), inputs)

    @contextmanager
    def open(self, footage: Footage, cues: Cues) -> Iterator[Outputs]:
        with ExitStack() as stack:
            for path in self.paths(cues):
                stack.enter_context(claimed(path))
            outputs, keep = Outputs(), stack.enter_context
            outputs.tables.append(keep(closing(BoxTable(self.table, cues.names))))
            if self.mot:
                outputs.tables.append(keep(closing(MotTable(self.mot, cues.marks, cues.names))))
            if self.render:
                captions = Captions(cues.names, numbered=len(cues.marks) > 1)
                outputs.videos.append(keep(RenderedVideo(self.render, footage, [captions])))
            for target, path in self._crops(cues).items():
                outputs.videos.append(keep(CroppedVideo(path, footage, [], target)))
            yield outputs

    def _crops(self, cues: Cues) -> dict[int, Path]:
        return crop_paths(self.crop, sorted(cues.marks)) if self.crop else {}
