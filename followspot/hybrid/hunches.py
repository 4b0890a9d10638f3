"""Where in a large frame the pixels are most like a small target's, at far less cost than views."""

import cv2
import numpy as np

from followspot.hybrid.scan import Scan
from followspot.tracking.crops import context_side, crop
from followspot.tracking.frames import Image
from followspot.tracking.target import Target

CONTEXT, TEMPLATE, WINDOW = 12, 8, 160  # sides, in pixels of a much reduced frame
BATCH = 3  # places from one window


def squared_differences(image: np.ndarray, template: np.ndarray) -> np.ndarray:
    """`cv2.matchTemplate`'s TM_SQDIFF, less a constant. For so small a template, it is faster."""
    side, planes = len(template), cv2.split(image.astype(np.float32))
    squares = planes[0] * planes[0] + planes[1] * planes[1] + planes[2] * planes[2]
    errors: np.ndarray = cv2.boxFilter(squares, -1, (side, side), anchor=(0, 0), normalize=False)
    for plane, kernel in zip(planes, cv2.split(np.float32(-2) * template), strict=True):
        errors += cv2.filter2D(plane, -1, kernel, anchor=(0, 0))
    return errors[: 1 - side, : 1 - side].copy()


class Hunches:
    def __init__(self, frame: Image, target: Target) -> None:
        self.zoom = min(CONTEXT / float(context_side(target.size)), 1)
        self.fill, self.frame_size = target.fill, target.frame_size
        self.template = crop(frame, target.centre, self.zoom, TEMPLATE, self.fill)
        self.windows: Scan | None = None
        self.waiting: list[complex] = []

    def next_place(
        self, frame: Image, near: complex, spread: float, time: int, known: list[complex]
    ) -> complex:
        """A place in the frame that is worth a view, and is none of the `known` ones."""
        if not self.waiting:
            self.waiting = self._best_matches(frame, self._next_window(near, spread, time), known)
        return self.waiting.pop(0)

    def _next_window(self, near: complex, spread: float, time: int) -> np.ndarray:
        side = WINDOW / self.zoom
        if self.windows is None:
            self.windows = Scan(self.frame_size, side, time)
        else:
            near, _ = self.windows.next_view(near, spread, time) or (near, 1)
        half = np.minimum(side, self.frame_size) / 2
        return np.clip([near.real, near.imag], half, self.frame_size - half)

    def _best_matches(
        self, frame: Image, centre: np.ndarray, known: list[complex]
    ) -> list[complex]:
        window = crop(frame, centre, self.zoom, WINDOW, self.fill)
        errors = squared_differences(window, self.template)
        origin = complex(*centre) + (TEMPLATE - WINDOW) / 2 / self.zoom * (1 + 1j)

        def rule_out(place: complex) -> None:
            cell = (place - origin) * self.zoom
            cv2.circle(errors, (round(cell.real), round(cell.imag)), TEMPLATE // 2, (np.inf,), -1)

        for place in known:
            rule_out(place)
        places = []
        for _ in range(BATCH):
            row, column = divmod(int(errors.argmin()), errors.shape[1])
            places.append(origin + complex(column, row) / self.zoom)
            rule_out(places[-1])
        return places
