"""Drawing boxes on frames."""

import cv2
import numpy as np

from followspot.boxes import Box
from followspot.tracking.tracker import Estimate

COLOURS = ((255, 214, 10), (10, 220, 255), (255, 90, 200), (120, 255, 90), (255, 140, 40))
LOST_COLOUR = (255, 60, 60)


def draw_box(image: np.ndarray, box: Box, colour: tuple[int, int, int], label: str = "") -> None:
    thickness = max(2, round(min(image.shape[:2]) / 300))
    x, y, w, h = np.round(box).astype(int).tolist()
    cv2.rectangle(image, (x, y), (x + w, y + h), colour, thickness)
    if label:
        corner = max(x, 0), max(y - 2 * thickness, 7 * thickness)
        font = cv2.FONT_HERSHEY_SIMPLEX
        cv2.putText(image, label, corner, font, thickness / 4, colour, thickness // 2, cv2.LINE_AA)


def draw_estimates(image: np.ndarray, estimates: dict[int, Estimate]) -> None:
    for target, estimate in estimates.items():
        colour = LOST_COLOUR if estimate.lost else COLOURS[target % len(COLOURS)]
        name = f"#{target} " if len(estimates) > 1 else ""
        label = "lost" if estimate.lost else f"{estimate.score:.2f}"
        draw_box(image, estimate.box, colour, name + label)
