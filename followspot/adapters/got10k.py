"""The tracker interface of the got10k toolkit's experiments."""

import os
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from followspot.footage.images import read_image
from followspot.presets.loading import load
from followspot.presets.own_class import OwnClass
from followspot.presets.preset import DEFAULT


class Got10kTracker:
    """Boxes pass unchanged, as with the toolkit's own trackers. Images are PIL's."""

    def __init__(self, name: str | os.PathLike = DEFAULT, **options: Any) -> None:
        own = OwnClass.parse(name)
        self.tracker = load(name, **options)
        self.name = f"followspot-{own.name if own else Path(name).stem}"
        self.is_deterministic = self.tracker.seed is None

    def init(self, image: Any, box: Iterable[float]) -> None:
        self._start(np.asarray(image.convert("RGB")), box)

    def update(self, image: Any) -> np.ndarray:
        return np.array(self.tracker.update(np.asarray(image.convert("RGB"))).box)

    def track(
        self, img_files: list[str], box: Iterable[float], visualize: bool = False
    ) -> tuple[np.ndarray, np.ndarray]:
        """Each frame's box and seconds."""
        boxes, seconds = np.zeros((len(img_files), 4)), np.zeros(len(img_files))
        for index, file in enumerate(img_files):
            frame, before = read_image(Path(file)), time.perf_counter()
            boxes[index] = self.tracker.update(frame).box if index else self._start(frame, box)
            seconds[index] = time.perf_counter() - before
            if visualize:
                from got10k.utils.viz import show_frame

                show_frame(frame, boxes[index])
        return boxes, seconds

    def _start(self, frame: np.ndarray, box: Iterable[float]) -> tuple[float, ...]:
        if self.tracker.seed is not None:  # so that the toolkit's repetitions differ
            self.tracker.seed += 1
        return self.tracker.init(frame, box).box
