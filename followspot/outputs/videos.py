"""The video with boxes drawn on it, and a steadied crop that follows one target."""

import math
from pathlib import Path

import numpy as np

from followspot.boxes import Box
from followspot.footage.source import Footage, Frame
from followspot.outputs import Estimates
from followspot.outputs.drawing import draw_estimates
from followspot.outputs.video_writer import VideoWriter
from followspot.tracking.crops import crop

CROP_SIDE, CROP_MARGIN = 512, 2.0  # pixels, and the view's side in the target's longer sides
CENTRE_LAG, ZOOM_LAG = 0.15, 1.0  # seconds


class RenderedVideo(VideoWriter):
    def __init__(self, path: Path, footage: Footage) -> None:
        super().__init__(path, footage.rate, footage.sound)

    def add(self, frame: Frame, estimates: Estimates) -> None:
        image = frame.image.copy()  # a tracker may still hold the frame
        draw_estimates(image, estimates)
        self.write(image, frame.time)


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


class CroppedVideo(VideoWriter):
    """It begins where the target does, and holds still while the target is lost."""

    def __init__(self, path: Path, footage: Footage, target: int) -> None:
        super().__init__(path, footage.rate, footage.sound)
        self.target = target
        self.view: SteadyView | None = None

    def add(self, frame: Frame, estimates: Estimates) -> None:
        if (estimate := estimates.get(self.target)) is None:
            return
        view = self.view = self.view or SteadyView(estimate.box, frame.time)
        if estimate.lost:
            view.time = frame.time
        else:
            view.follow(estimate.box, frame.time)
        image = crop(frame.picture, view.centre, CROP_SIDE / view.side, CROP_SIDE, (0, 0, 0))
        self.write(image, frame.time)
