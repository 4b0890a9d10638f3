"""How far the scene around an object has slid since the first frame."""

import cv2
import numpy as np

from followspot.boxes import Box
from followspot.tracking.crops import context_side, crop
from followspot.tracking.frames import Image

SIDE = 64  # of a thumbnail
REACH = 5  # what a thumbnail shows, in sides of the object's context square
WINDOW = cv2.createHanningWindow((SIDE, SIDE), cv2.CV_32F)
STRONGEST_DETAIL = 2  # grey levels, so that a few bold objects do not outweigh their background
LEAST_RESPONSE = 0.25  # of phase correlation, whose peak is 1 for a pure shift
LEAST_SHIFT = 0.6  # thumbnail pixels. Smaller ones wait until they add up, or their errors would.


class Camera:
    """A place in the scene is a place in the frame less `offset`. Places are x + iy."""

    def __init__(self, frame: Image, box: Box) -> None:
        self.offset = 0j
        self.area = _surroundings(box, frame)
        self.reference = _thumbnail(frame, self.area)

    def watch(self, frame: Image, box: Box) -> None:
        thumbnail, area = _thumbnail(frame, self.area), self.area
        (across, down), response = cv2.phaseCorrelate(self.reference, thumbnail)
        if not (response > LEAST_RESPONSE and thumbnail.any() and self.reference.any()):
            self.reference = thumbnail
        elif max(abs(across), abs(down)) > LEAST_SHIFT:
            self.offset += complex(across * area.w, down * area.h) / SIDE
            self.reference = thumbnail
        wanted = _surroundings(box, frame)
        if max(abs(new - old) for new, old in zip(wanted, area, strict=True)) > area.w / 4:
            self.area, self.reference = wanted, _thumbnail(frame, wanted)


def _surroundings(box: Box, frame: Image) -> Box:
    height, width = frame.shape[:2]
    side = max(REACH * float(context_side(box.size)), 2 * SIDE)
    w, h = min(side, width), min(side, height)
    x, y = box.x + (box.w - w) / 2, box.y + (box.h - h) / 2
    return Box(min(max(x, 0), width - w), min(max(y, 0), height - h), w, h)


def _thumbnail(frame: Image, area: Box) -> np.ndarray:
    zoom = np.diag(2 * SIDE / area.size)
    samples = crop(frame, area.centre, zoom, 2 * SIDE, (0, 0, 0), cv2.INTER_NEAREST)
    grey = cv2.cvtColor(samples, cv2.COLOR_RGB2GRAY)
    small = cv2.resize(grey, (SIDE, SIDE), interpolation=cv2.INTER_AREA).astype(np.float32)
    detail = small - cv2.blur(small, (5, 5))
    return np.minimum(np.maximum(detail, -STRONGEST_DETAIL), STRONGEST_DETAIL) * WINDOW
