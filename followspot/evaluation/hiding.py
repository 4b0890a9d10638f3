"""Tracking a sequence whose target vanishes for a while, as its scene goes on."""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from followspot.boxes import Box, overlap
from followspot.datasets.sequence import Sequence
from followspot.tracking.tracker import Estimate, Tracker

GROWTH = 1.5  # of the box that is painted over
PAINTED_SIDE = 8  # the pixels across that box, at the scale at which it is filled in


class Outcome(NamedTuple):
    estimate: Estimate
    overlap: float  # with the truth; NaN without one
    hidden: bool


def without_target(image: np.ndarray, box: Box) -> np.ndarray:
    """A copy in which the box and a margin are filled in from their surroundings."""
    x, y, w, h = np.round(Box.around(box.centre, box.size * GROWTH + 4)).astype(int).tolist()
    hole = cv2.rectangle(np.zeros(image.shape[:2], np.uint8), (x, y, w, h), (255,), cv2.FILLED)
    area = np.s_[max(y - h, 0) : max(y + 2 * h, 1), max(x - w, 0) : max(x + 2 * w, 1)]
    result, zoom = image.copy(), min(PAINTED_SIDE / min(w, h), 1)
    if not hole.any():
        return result
    size = hole[area].shape[::-1]
    small = [max(round(side * zoom), 1) for side in size]
    scene, mask = (cv2.resize(a[area], small, interpolation=cv2.INTER_AREA) for a in (image, hole))
    filled = cv2.resize(cv2.inpaint(scene, mask, 2, cv2.INPAINT_TELEA), size)
    np.copyto(result[area], filled, where=hole[area][..., None] > 0)
    return result


def follow(tracker: Tracker, sequence: Sequence, hidden: range = range(0)) -> Iterator[Outcome]:
    """Each frame after the first that shows the target."""
    visible = sequence.visible
    first = int(visible.argmax())
    for number, (image, box) in enumerate(zip(sequence.images(), sequence.boxes, strict=False)):
        if number == first:
            tracker.init(image, box)
        elif number > first:
            hide = number in hidden and bool(visible[number])
            estimate = tracker.update(without_target(image, Box(*box)) if hide else image)
            shared = float(overlap(estimate.box, box)) if visible[number] else np.nan
            yield Outcome(estimate, shared, hide)
