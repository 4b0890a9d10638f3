"""Overlap with the truth, frame by frame, as each benchmark's own toolkit measures it."""

import cv2
import numpy as np

from followspot.boxes import corners_of, overlap
from followspot.datasets.sequence import Sequence
from followspot.evaluation.run import Run

CLIPPED_KINDS = ("vot", "got10k")
FAR = 1e5  # pixels; past any frame's edge


def frame_overlaps(run: Run, sequence: Sequence, frames: slice = slice(None)) -> np.ndarray:
    """One value a frame; 0 where the run or the truth has no box."""
    if sequence.kind == "vot":
        size = sequence.frame_size or (FAR, FAR)
        return polygon_overlap(_pixels(run, frames), _pixels(sequence, frames), size)
    if sequence.corners is not None or run.corners is not None:
        return polygon_overlap(outlines(run)[frames], outlines(sequence)[frames])
    boxes = run.boxes[frames], sequence.boxes[frames]
    if sequence.kind == "got10k" and sequence.frame_size:
        return overlap(*(_got10k_clip(part, sequence.frame_size) for part in boxes))
    return overlap(*boxes)


def outlines(regions: Run | Sequence) -> np.ndarray:
    return corners_of(regions.boxes) if regions.corners is None else regions.corners


def _pixels(regions: Run | Sequence, frames: slice) -> np.ndarray:
    """VOT counts whole pixels, and a polygon includes the pixels that its edges pass through."""
    if regions.corners is None:
        return corners_of(regions.boxes[frames].round())
    corners = regions.corners[frames].round()
    return corners + (corners > corners.mean(1, keepdims=True))


def _got10k_clip(boxes: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """Its toolkit moves a box's corner into the image, and only then cuts the far sides."""
    corner = np.clip(boxes[:, :2], 0, size)
    room = size - corner
    sides = np.clip(boxes[:, 2:], 0, room)
    return np.hstack([corner, sides])


def polygon_overlap(
    first: np.ndarray, second: np.ndarray, size: tuple[float, float] | None = None
) -> np.ndarray:
    """IoU of the convex hulls of (N, 4, 2) corners, within an image of this size if given."""
    known = np.isfinite(first).all((1, 2)) & np.isfinite(second).all((1, 2))
    # Clipping one of the two is enough for their intersection.
    (_, a, a_areas), (b, _, b_areas) = _shapes(first[known], size), _shapes(second[known], size)
    common = np.zeros(len(a))
    for index in np.flatnonzero((a_areas > 0) & (b_areas > 0)).tolist():
        common[index] = cv2.intersectConvexConvex(a[index], b[index])[0]
    ratios = np.zeros(len(first))
    ratios[known] = common / np.maximum(a_areas + b_areas - common, 1e-12)
    return np.clip(ratios, 0, 1)


def _shapes(corners: np.ndarray, size: tuple[float, float] | None) -> tuple[list, list, np.ndarray]:
    """Convex polygons, their parts inside the image, and the areas of those."""
    edges = np.roll(corners, -1, 1) - corners
    following = np.roll(edges, -1, 1)
    turns = edges[..., 0] * following[..., 1] - edges[..., 1] * following[..., 0]
    areas, shapes = np.abs(turns.sum(1)) / 4, list(corners.astype(np.float32))
    for index in np.flatnonzero((turns.min(1) <= 0) & (turns.max(1) >= 0)):
        shapes[index] = cv2.convexHull(shapes[index])
        areas[index] = cv2.contourArea(shapes[index])
    clipped = shapes.copy()
    if size:
        for index in np.flatnonzero(((corners < 0) | (corners > size)).any((1, 2)) & (areas > 0)):
            right, bottom = np.clip(corners[index].max(0) + 1, 1, size)
            image = np.array([[0, 0], [right, 0], [right, bottom], [0, bottom]], np.float32)
            areas[index], inside = cv2.intersectConvexConvex(shapes[index], image)
            if areas[index] > 0:  # repeated points would mislead the next intersection
                clipped[index] = cv2.convexHull(inside.round(3))
    return shapes, clipped, areas
