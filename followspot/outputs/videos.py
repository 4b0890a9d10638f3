"""Videos of the whole frame, of a virtual camera's view, and of a steadied crop."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from followspot.boxes import Box
from followspot.footage.source import Footage, Frame
from followspot.outputs.camera import Camera
from followspot.outputs.edits import Edit, Painter, apply, edited
from followspot.outputs.video_writer import VideoWriter
from followspot.tracking.crops import crop
from followspot.tracking.frames import LazyImage
from followspot.tracks.rows import Rows

CROP_SIDE, CROP_MARGIN = 512, 2.0  # pixels, and the view's side in the target's longer sides
CENTRE_LAG, ZOOM_LAG = 0.15, 1.0  # seconds


class RenderedVideo(VideoWriter):
    def __init__(self, path: Path, footage: Footage, painters: Sequence[Painter]) -> None:
        super().__init__(path, footage.rate, footage.sound)
        self.painters = painters

    def add(self, frame: Frame, rows: Rows) -> None:
        edits = self.edits(frame, rows)
        self.write_frame(frame, [edit.window for edit in edits], lambda image: apply(image, edits))

    def edits(self, frame: Frame, rows: Rows) -> list[Edit]:
        return [edit for painter in self.painters for edit in painter(frame, rows)]


class FollowingVideo(RenderedVideo):
    def __init__(
        self, path: Path, footage: Footage, painters: Sequence[Painter], camera: Camera
    ) -> None:
        super().__init__(path, footage, painters)
        self.camera = camera

    def add(self, frame: Frame, rows: Rows) -> None:
        picture = edited(frame, self.edits(frame, rows))
        down, across = window = self.camera.window(frame.number)
        if isinstance(picture, LazyImage):
            half_width, half_height = np.divide(self.camera.view, 2)
            x, y = across.start + half_width, down.start + half_height
            picture = picture.around(x, y, half_width, half_height)
        self.write(picture[window], frame.time)


class SteadyView:
    """A square that follows a box smoothly, but never so slowly that the box leaves it."""

    def __init__(self, box: Box, time: float) -> None:
        self.centre, self.side, self.time = box.centre, CROP_MARGIN * max(box.w, box.h), time

    def follow(self, box: Box, time: float) -> None:
        elapsed, self.time, longer = max(time - self.time, 0), time, max(box.w, box.h)
        self.side += (CROP_MARGIN * longer - self.side) * (1 - math.exp(-elapsed / ZOOM_LAG))
        self.side = max(self.side, 1.2 * longer)
        lag = (self.centre - box.centre) * math.exp(-elapsed / CENTRE_LAG)
        room = (self.side - box.size) / 2
        self.centre = box.centre + np.clip(lag, -room, room)


class CroppedVideo(RenderedVideo):
    """It has the frames in which the target has a row, and holds still while it is lost."""

    def __init__(
        self, path: Path, footage: Footage, painters: Sequence[Painter], target: int
    ) -> None:
        super().__init__(path, footage, painters)
        self.target = target
        self.view: SteadyView | None = None

    def add(self, frame: Frame, rows: Rows) -> None:
        if (row := rows.get(self.target)) is None:
            return
        view = self.view = self.view or SteadyView(row.box, frame.time)
        if row.lost:
            view.time = frame.time
        else:
            view.follow(row.box, frame.time)
        picture = edited(frame, self.edits(frame, rows))
        image = crop(picture, view.centre, CROP_SIDE / view.side, CROP_SIDE, (0, 0, 0))
        self.write(image, frame.time)


def crop_paths(path: Path, targets: list[int]) -> dict[int, Path]:
    """With several targets, each one's is NAME-ID.mp4."""
    if len(targets) < 2:
        return dict.fromkeys(targets, path)
    return {target: path.with_stem(f"{path.stem}-{target}") for target in targets}
