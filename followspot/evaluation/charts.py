"""Line charts as plain geometry, which the report's template draws as SVG."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#6a3d9a", "#555555")
LEFT, RIGHT, TOP, BOTTOM = 44, 14, 8, 36


class Line(NamedTuple):
    label: str
    colour: str
    points: list[tuple[float, float]]  # in the SVG's pixels


def colour(index: int) -> str:
    return COLOURS[index % len(COLOURS)]


def round_limit(value: float) -> float:
    """The smallest limit from `value` up whose fifths are round numbers."""
    unit = 10 ** np.floor(np.log10(max(value, 1e-3)))
    return next(
        float(step * unit) for step in (1, 1.5, 2, 2.5, 3, 4, 5, 7.5, 10) if step * unit >= value
    )


@dataclass
class Chart:
    """Both axes start at 0, and y ends at 1."""

    title: str
    x_label: str
    y_label: str
    x_limit: float
    width: int = 360
    height: int = 260
    band: tuple[float, float] | None = None  # a range of x to shade
    lines: list[Line] = field(default_factory=list)

    def x(self, value: float | np.ndarray) -> np.ndarray:
        share = np.asarray(value / self.x_limit)
        return np.round(LEFT + share * (self.width - LEFT - RIGHT), 1)

    def y(self, value: float | np.ndarray) -> np.ndarray:
        return np.round(TOP + (1 - value) * (self.height - TOP - BOTTOM), 1)

    def add(self, index: int, label: str, xs: np.ndarray, ys: np.ndarray) -> None:
        """A long line keeps the lowest value in each pixel, so that no failure is hidden."""
        if len(xs) > self.width:
            starts = np.linspace(0, len(xs), self.width, endpoint=False).astype(int)
            xs, ys = xs[starts], np.minimum.reduceat(ys, starts)
        points = list(zip(self.x(xs).tolist(), self.y(ys).tolist(), strict=True))
        self.lines.append(Line(label, colour(index), points))
