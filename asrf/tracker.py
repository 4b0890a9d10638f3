"""SiamFC's tracking over three scales, which ASRF keeps."""

import cv2
import numpy as np

from followspot.boxes import Box
from followspot.engine import Engine
from followspot.tracking.frames import Image
from followspot.tracking.options import Positive, Share
from followspot.tracking.target import Target, sigmoid
from followspot.tracking.tracker import Estimate, Tracker

STRIDE, CELLS, UPSAMPLING = 8, 17, 16


class AsrfTracker(Tracker):
    only_crops = True

    def __init__(
        self,
        engine: Engine,
        scale_step: Positive,
        scale_penalty: Share,
        scale_rate: Share,
        window_influence: Share,
        lost_below: Share,
    ) -> None:
        self.engine = engine
        self.scales = scale_step ** np.array([0.0, -1, 1])  # a tie keeps the size
        self.scale_penalty, self.scale_rate = scale_penalty, scale_rate
        self.window_influence, self.lost_below = window_influence, lost_below
        hann = np.hanning(CELLS * UPSAMPLING).astype(np.float32)
        self.window = np.outer(hann, hann) / hann.sum() ** 2

    def start(self, frame: np.ndarray, box: Box) -> float:
        self.target = Target(frame, box, self.engine.geometry)
        self.template = self.engine.run("remember", self.target.exemplar(frame)[None])
        return float(self._logits(frame)[0].max())

    def relocate(self, box: Box) -> None:
        self.target.move(box.centre, box.size)

    def _logits(self, frame: Image) -> np.ndarray:
        crops = [self.target.search(frame, zoom) for zoom in self.target.zoom / self.scales]
        return self.engine.run("match", np.stack(crops), *self.template)[0]

    def step(self, frame: Image) -> Estimate:
        target, side = self.target, CELLS * UPSAMPLING
        zooms, logits = target.zoom / self.scales, self._logits(frame)
        maps = [cv2.resize(cells, (side, side), interpolation=cv2.INTER_CUBIC) for cells in logits]

        # Subtracted, not multiplied: a factor below 1 would reward a negative peak.
        peaks = np.array([response.max() for response in maps])
        best = np.argmax(peaks - (self.scales != 1) * (1 - self.scale_penalty) * np.abs(peaks))
        response: np.ndarray = maps[best] - maps[best].min()
        response *= (1 - self.window_influence) / (response.sum() + 1e-12)
        response += self.window_influence * self.window
        row, column = divmod(int(response.argmax()), side)

        shift = (np.array([column, row]) - (side - 1) / 2) * STRIDE / UPSAMPLING / zooms[best]
        growth = 1 + self.scale_rate * (self.scales[best] - 1)
        target.move(target.centre + shift, target.size * growth)
        logit = float(maps[best][row, column])
        score = sigmoid(logit)
        return Estimate(target.box, score, logit, lost=score < self.lost_below)
