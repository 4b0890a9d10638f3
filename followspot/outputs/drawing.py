"""Drawing boxes, names and trails on frames."""

from collections import defaultdict, deque
from collections.abc import Iterator, Mapping
from functools import lru_cache, partial

import cv2
import numpy as np

from followspot.boxes import Box
from followspot.footage.source import Frame
from followspot.outputs.edits import Edit, apply, window_of
from followspot.tracking.tracker import Estimate
from followspot.tracks.rows import Row, Rows

Colour = tuple[int, int, int]
Shape = tuple[int, ...]
COLOURS = ((255, 214, 10), (10, 220, 255), (255, 90, 200), (120, 255, 90), (255, 140, 40))
LOST_COLOUR, PLAIN_COLOUR, INK = (255, 60, 60), (235, 235, 235), (0, 0, 0)
FONT = cv2.FONT_HERSHEY_SIMPLEX


def colour_of(target: int) -> Colour:
    return COLOURS[target % len(COLOURS)]


class Captions:
    """Each target's box under its name and score, and the frame's number."""

    def __init__(self, names: Mapping[int, str], numbered: bool) -> None:
        self.names, self.numbered = names, numbered

    def __call__(self, frame: Frame, rows: Rows) -> Iterator[Edit]:
        yield from self.boxes(frame.picture.shape, rows)
        yield from _tag(frame.picture.shape, 0, 0, str(frame.number), PLAIN_COLOUR)

    def boxes(self, shape: Shape, rows: Rows) -> Iterator[Edit]:
        for target, row in rows.items():
            number, name = f"#{target}" * self.numbered, self.names.get(target)
            label = " ".join(
                filter(None, [number, name, "lost" if row.lost else f"{row.score:.2f}"])
            )
            yield from _box(shape, row.box, LOST_COLOUR if row.lost else colour_of(target), label)


class Trails:
    """Where each target's centre has been in the last `seconds`, since it was last lost."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.visits: defaultdict[int, deque[tuple[float, ...]]] = defaultdict(deque)

    def __call__(self, frame: Frame, rows: Rows) -> Iterator[Edit]:
        found = {target: row.box for target, row in rows.items() if not row.lost}
        for target in self.visits.keys() - found:
            del self.visits[target]
        for target, box in found.items():
            visits = self.visits[target]
            visits.append((frame.time, *box.centre))
            while visits[0][0] < frame.time - self.seconds:
                visits.popleft()
            yield from _line(frame.picture.shape, np.array(visits)[:, 1:], colour_of(target))


def draw_box(image: np.ndarray, box: Box, colour: Colour, label: str = "") -> None:
    apply(image, _box(image.shape, box, colour, label))


def draw_estimates(image: np.ndarray, estimates: dict[int, Estimate]) -> None:
    rows = {target: Row.tracked(estimate) for target, estimate in estimates.items()}
    apply(image, Captions({}, len(rows) > 1).boxes(image.shape, rows))


def _thickness(shape: Shape) -> int:
    return max(2, round(min(shape[:2]) / 300))


def _box(shape: Shape, box: Box, colour: Colour, label: str) -> Iterator[Edit]:
    left, top, right, bottom = (
        round(edge) for edge in (box.x, box.y, box.x + box.w, box.y + box.h)
    )
    half = (_thickness(shape) + 1) // 2
    if window := window_of((left - half, top - half, right + half, bottom + half), shape):
        x, y = window[1].start, window[0].start
        corners = {"pt1": (left - x, top - y), "pt2": (right - x, bottom - y)}
        yield Edit(window, partial(cv2.rectangle, **corners, color=colour, thickness=2 * half))
        if label:
            yield from _tag(shape, left - half, top - half, label, colour)


def _line(shape: Shape, points: np.ndarray, colour: Colour) -> Iterator[Edit]:
    thickness = _thickness(shape)
    if window := window_of([*points.min(0) - thickness, *points.max(0) + thickness], shape):
        line = [np.round(points - (window[1].start, window[0].start)).astype(np.int32)]
        yield Edit(
            window, lambda part: cv2.polylines(part, line, False, colour, thickness, cv2.LINE_AA)
        )


def _tag(shape: Shape, left: int, bottom: int, text: str, colour: Colour) -> Iterator[Edit]:
    """Text on a patch of colour, moved into the frame."""
    patch = _patch(text, colour, _thickness(shape))[: shape[0], : shape[1]]
    height, width = patch.shape[:2]
    left, top = np.clip([left, bottom - height], 0, [shape[1] - width, shape[0] - height]).tolist()
    yield Edit(np.s_[top : top + height, left : left + width], lambda part: np.copyto(part, patch))


@lru_cache(512)
def _patch(text: str, colour: Colour, thickness: int) -> np.ndarray:
    scale, stroke = thickness / 4.5, thickness // 2
    (width, height), descent = cv2.getTextSize(text, FONT, scale, stroke)
    patch = np.full((height + descent + thickness, width + 4 * thickness, 3), colour, np.uint8)
    origin = 2 * thickness, height + thickness // 2
    return cv2.putText(patch, text, origin, FONT, scale, INK, stroke, cv2.LINE_AA)
