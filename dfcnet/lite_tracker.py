"""MDNet's online tracking on one shared feature map a frame."""

import os

import numpy as np
import torch
from torch import Tensor

from dfcnet.lite_network import pool
from dfcnet.sampling import Sampler
from dfcnet.tracker import SHIFT, MdnetTracker
from followspot.boxes import Box

X = eval(os.environ.get("X", "{}"))


class LiteTracker(MdnetTracker):
    """Boxes are cheap here, so it searches the whole view, and then again around the best box."""

    def look(self, frame: np.ndarray) -> None:
        side = self.engine.geometry.search_size
        self.zoom = self.target.zoom / (self.shift / SHIFT) ** X.get("widen", 0.5)
        self.area = Box.around(self.target.centre, [side / self.zoom] * 2)
        (cells,) = self.engine.run("embed", self.target.search(frame, self.zoom)[None])
        self.cells = torch.from_numpy(cells[0]).to(self.device)

    def features(self, boxes: np.ndarray) -> Tensor:
        return pool(self.cells, (boxes - [*self.area[:2], 0, 0]) * self.zoom)

    def locate(self) -> tuple[Box, float]:
        last = self.target.box
        boxes = self.sample(
            Sampler("gaussian", X.get("reach", 2.5) * self.shift, 1), self.candidates
        )
        boxes[: self.candidates // 4] = self.sample(
            Sampler("gaussian", 0.4, 1), self.candidates // 4
        )
        distances = np.hypot(*(boxes[:, :2] - last[:2]).T) / ((last.w + last.h) / 2)
        prior = (
            -X.get("prior", 1.0) * SHIFT / self.shift * torch.from_numpy(distances).to(self.device)
        )
        coarse = Box(*self.best(boxes, prior)[0][0])
        fine = Sampler("gaussian", 0.2, X.get("scale", 1.05), X.get("aspect", 1.0))
        boxes, features, logit = self.best(fine(self.rng, coarse, self.candidates // 2, self.area))
        found = Box(*boxes.mean(0))
        if logit <= 0:
            if logit > X.get("floor", -99):
                self.target.move(found.centre, last.size)
            return self.target.box, logit
        refined = Box(*self.regressor(features, boxes).mean(0).tolist())
        self.target.move(
            refined.centre, found.size + X.get("rate", 0.0) * (refined.size - found.size)
        )
        return refined, logit
