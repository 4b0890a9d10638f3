"""The objects that one view shows, any of which could be the target."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from followspot.tracking.survey import Survey

MOST_PEAKS, WEAKEST_PEAK = 4, 0.1
GRID = np.array([-0.3, 0, 0.3])  # where a box's features are sampled, in its sizes from its centre
COLOUR_BINS = [8, 8, 8]


@dataclass(slots=True, eq=False)
class Candidate:
    survey: Survey
    cell: int
    merit: float  # the network's score, lowered if the box is far from or unlike the last
    place: complex  # its centre in the scene
    side: float  # the square root of its area
    description: np.ndarray
    likeness: float = 0.0  # the online head's opinion, from about 0 to 1
    resemblance: float = 0.0  # the cosine with the nearest of the target's remembered looks
    evidence: float = 0.0  # a logit that it is the target, from its look alone

    @property
    def box(self) -> np.ndarray:
        """Centre x, centre y, w and h, in the frame."""
        return self.survey.boxes[:, self.cell]

    def touches(self, other: "Candidate") -> bool:
        """Whether either's centre is inside the other, as for two views of one object."""
        (x, y, w, h), (u, v, other_w, other_h) = self.box.tolist(), other.box.tolist()
        return 2 * abs(x - u) < max(w, other_w) and 2 * abs(y - v) < max(h, other_h)


def find_candidates(
    survey: Survey, merits: np.ndarray, offset: complex, at_least: int
) -> list[Candidate]:
    """The separate peaks of `merits`, the highest first. `offset` is the camera's."""
    found: list[Candidate] = []
    left = merits.copy()
    while len(found) < MOST_PEAKS:
        cell = int(left.argmax())
        if len(found) >= at_least and (left[cell] <= 0 or survey.scores[cell] < WEAKEST_PEAK):
            break
        box = survey.boxes[:, cell]
        offsets, reach = survey.boxes[:2] - box[:2, None], box[2:, None] / 2
        inside = (np.abs(offsets) < reach).all(0)
        left[inside] = 0
        x, y, w, h = box.tolist()
        place, side = complex(x, y) - offset, math.sqrt(w * h)
        found.append(Candidate(survey, cell, merits[cell], place, side, describe(survey, box)))
    return found


def describe(survey: Survey, box: np.ndarray) -> np.ndarray:
    """A box (centre and size) as a unit vector of three equal parts.

    They are its features at 3 x 3 points, the mean of those, and its colours.
    """
    cells, pixels = len(survey.features), len(survey.pixels)
    centre, size = (box[:2] - survey.corner) / survey.side, box[2:] / survey.side
    places = (centre[:, None] + size[:, None] * GRID) * cells - survey.first_cell
    places = np.minimum(np.maximum(places, 0), cells - 1)
    shares = np.maximum(1 - np.abs(places[..., None] - np.arange(cells)), 0)
    across, down = shares.astype(np.float32)
    grid = (across @ (down @ survey.features.reshape(cells, -1)).reshape(3, cells, -1)).reshape(
        9, -1
    )
    looks = [part / (math.sqrt(part @ part) + 1e-6) for part in (grid.ravel(), grid.sum(0))]
    (left, top), (right, bottom) = (
        [min(max(int(value * pixels), 0), pixels - 1) for value in corner.tolist()]
        for corner in (centre - 0.4 * size, centre + 0.4 * size)
    )
    inside = survey.pixels[top : bottom + 1, left : right + 1]
    counts = cv2.calcHist([inside], [0, 1, 2], None, COLOUR_BINS, [0, 256] * 3).ravel()
    return np.concatenate([*looks, np.sqrt(counts / counts.sum())]) / np.float32(math.sqrt(3))
