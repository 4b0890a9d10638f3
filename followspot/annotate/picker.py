"""Dragging a box on a frame, in a window."""

import os
import sys
from typing import Any

import numpy as np

from followspot.boxes import Box
from followspot.errors import InputError

NO_SCREEN = "there is no screen to drag a box on: give --box X,Y,W,H"
PROMPT = "Drag a box around the target, then press Enter"


def require_screen() -> None:
    if sys.platform == "linux" and not (os.getenv("DISPLAY") or os.getenv("WAYLAND_DISPLAY")):
        raise InputError(NO_SCREEN)


def pick_box(image: np.ndarray) -> Box:
    from matplotlib import pyplot

    figure = pyplot.figure("followspot", (11, 7), layout="constrained")
    try:
        if figure.canvas.required_interactive_framework is None:
            raise InputError(f"{NO_SCREEN}, or install Tk or PySide6 for matplotlib")
        picker = Picker(figure, image)
        pyplot.show()
    finally:
        pyplot.close(figure)
    if picker.box is None:
        raise InputError("the window was closed with no box chosen")
    return picker.box


class Picker:
    """`box` is set, and the figure closed, when Enter follows a drag."""

    def __init__(self, figure: Any, image: np.ndarray) -> None:
        from matplotlib.widgets import RectangleSelector

        self.figure, self.axes = figure, figure.add_subplot(title=PROMPT)
        self.axes.imshow(image, extent=(0, image.shape[1], len(image), 0))
        style = {"edgecolor": "gold", "linewidth": 2, "fill": False}
        self.selector = RectangleSelector(self.axes, interactive=True, props=style)
        self.box: Box | None = None
        figure.canvas.mpl_connect("key_press_event", self._on_key)

    def _on_key(self, event: Any) -> None:
        from matplotlib import pyplot

        left, right, top, bottom = (round(float(edge), 1) for edge in self.selector.extents)
        if event.key == "enter" and right - left >= 1 and bottom - top >= 1:
            self.box = Box(left, top, right - left, bottom - top)
            pyplot.close(self.figure)
