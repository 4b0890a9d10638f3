"""DFCNet's Algorithm 1: any tracker on keyframes, and optical flow between them."""

from dataclasses import replace
from typing import Annotated

import numpy as np

from dfcnet.flow import make_flow
from followspot.boxes import Box
from followspot.motion.propagation import Propagator
from followspot.tracking.crops import CropGeometry
from followspot.tracking.frames import Image
from followspot.tracking.options import Count, Range, Share
from followspot.tracking.target import Target
from followspot.tracking.tracker import Estimate, Tracker


class KeyframeTracker(Tracker):
    """Frame i, counted from 1, is a keyframe when i mod K is 1 or the last raw score is at most T.

    Args:
        keyframe_interval: K. With 1, every frame is a keyframe.
        score_threshold: T. With -inf, only K chooses keyframes.
        points: M, the points that the flow moves.
        keep_ratio: KR, the share of them that are not outliers.
        adaptive_ratio: AR, the share of their change of scale that the box takes.
        flow: "dis", "lk" (Lucas-Kanade), "raft" or "flownet2".
        flow_size: The side of the patch that flow is computed on.
        flow_margin: How many of the box's mean sides the patch adds to it. Flow cannot follow a
            move out of the patch.
        flow_weights: A file for raft or flownet2, in place of their publishers' download.
        min_similarity: Not in the paper. If set, flow that moves the box onto content less
            correlated than this forces a keyframe, and other flow centres a keyframe's search.
    """

    only_crops = True
    # `start` sets these.
    last: Estimate
    index: int  # the frame's number
    target: Target

    def __init__(
        self,
        tracker: Tracker,
        keyframe_interval: Count = 3,
        score_threshold: float = 10,
        points: Annotated[int, Range(4)] = 100,
        keep_ratio: Annotated[float, Range(0, 1, above=True)] = 0.9,
        adaptive_ratio: Share = 0.4,
        flow: str = "dis",
        flow_size: int = 128,
        flow_weights: str | None = None,
        flow_device: str = "cpu",
        min_similarity: Annotated[float, Range(-1, 1)] | None = None,
        flow_margin: Annotated[float, Range(0, 15)] = 1,
    ) -> None:
        self.tracker, self.seed, self.min_similarity = tracker, tracker.seed, min_similarity
        self.keyframe_interval, self.score_threshold = keyframe_interval, score_threshold
        method = make_flow(flow, flow_size, flow_weights, flow_device)
        self.propagator = Propagator(
            method, flow_size, points, keep_ratio, adaptive_ratio, flow_margin
        )

    def start(self, frame: np.ndarray, box: Box) -> float:
        self.tracker.seed = self.seed
        self.last, self.index = self.tracker.init(frame, box), 0
        self.target = Target(frame, box, CropGeometry())
        self.propagator.start(frame, box)
        return self.last.raw_score

    def step(self, frame: Image) -> Estimate:
        self.index += 1
        keyframe = (
            self.index % self.keyframe_interval == 0
            or self.last.raw_score <= self.score_threshold
            or self.tracker.needs_keyframe
        )
        if not keyframe or (self.min_similarity is not None and not self.last.lost):
            box = self.propagator.carry(frame)
            if self._trusted(self.propagator.similarity(box)):
                self.relocate(box)
            else:
                keyframe = True
        if keyframe:
            self.last = self.tracker.update(frame)
        else:
            self.last = replace(self.last, box=self.target.box, keyframe=False)
            self.tracker.skip()
        self.propagator.remember(frame, self.last.box)
        return self.last

    def _trusted(self, similarity: float) -> bool:
        """Even unchecked, flow cannot follow anything onto a blank frame."""
        if self.min_similarity is None:
            return abs(similarity) > 1e-6
        return similarity >= self.min_similarity

    def relocate(self, box: Box) -> None:
        self.target.move(box.centre, box.size)
        self.tracker.relocate(self.target.box)

    def avoid(self, boxes: list[Box]) -> None:
        self.tracker.avoid(boxes)

    def beware(self, looks: list[np.ndarray]) -> None:
        self.tracker.beware(looks)

    @property
    def looks(self) -> list[np.ndarray]:
        return self.tracker.looks

    def concede(self) -> None:
        self.last = replace(self.last, score=0.0, lost=True)
        self.tracker.concede()
