"""MDNet's online tracking."""

from dataclasses import dataclass, field

import numpy as np
import torch
from torch import Tensor

from dfcnet import sampling
from dfcnet.head import Head
from dfcnet.network import BATCH, box_crops
from dfcnet.online import Memory, OnlineHead
from dfcnet.regression import BoxRegressor
from followspot.boxes import Box
from followspot.engine import Engine
from followspot.tracking.frames import Image
from followspot.tracking.target import Target, sigmoid
from followspot.tracking.tracker import Estimate, Tracker

POSITIVES_A_FRAME, NEGATIVES_A_FRAME = 50, 200
SHORT_TERM, LONG_TERM = 30, 100  # in frames that this tracker sees
LONG_UPDATE_EVERY = 10  # in frames of the video
FIRST_POSITIVES, REGRESSION_SAMPLES, BEST = 500, 1000, 5
SHIFT, MAX_SHIFT, SHIFT_GROWTH = 0.6, 1.5, 1.1
GPU_BATCH = 256


@dataclass(eq=False, repr=False)
class MdnetTracker(Tracker):
    """
    Args:
        candidates: Boxes scored in a frame.
        first_negatives: Negative samples of the first frame.
        first_rate: The learning rate of the first frame's `first_steps`.
        update_rate: The learning rate of each later update's `update_steps`.
        mined: Negatives scored in a step, of which the hardest are trained on.
        ridge: The regularisation of box regression.
        score_gain: The head's logit times this is `raw_score`. It puts any weights on T's scale.
    """

    only_crops = True

    engine: Engine
    candidates: int
    first_negatives: int
    first_rate: float
    first_steps: int
    update_rate: float
    update_steps: int
    mined: int
    ridge: float
    score_gain: float

    seed: int = field(init=False, default=0)
    pretrained: Head = field(init=False)
    device: torch.device = field(init=False)

    # Of one video, from `start` on.
    rng: np.random.Generator = field(init=False)
    target: Target = field(init=False)
    reported: Box = field(init=False)  # the target's box after regression
    head: OnlineHead = field(init=False)
    regressor: BoxRegressor = field(init=False)
    positives: Memory = field(init=False)
    negatives: Memory = field(init=False)
    shift: float = field(init=False)  # the candidates' spread, which grows while the target is lost
    frames: int = field(init=False)  # after the first
    update_due: bool = field(init=False)  # a long-term one

    # Of one frame, from `look` on.
    frame: Image = field(init=False)
    area: Box = field(init=False)

    def __post_init__(self) -> None:
        assert isinstance(self.engine.network.head, Head)
        self.pretrained = self.engine.network.head
        self.device = self.pretrained.fc4.weight.device

    def look(self, frame: Image) -> None:
        """Makes `frame` the one that `features` describes, with boxes centred in `area`."""
        self.frame = frame
        self.area = Box(0, 0, *frame.shape[1::-1])

    def features(self, boxes: np.ndarray) -> Tensor:
        size = BATCH if self.device.type == "cpu" else min(len(boxes), GPU_BATCH)
        padded = np.resize(boxes, (-(-len(boxes) // size), size, 4))
        parts = [self.engine.run("describe", box_crops(self.frame, batch))[0] for batch in padded]
        return torch.from_numpy(np.concatenate(parts)[: len(boxes)]).to(self.device)

    def sample(self, sampler: sampling.Sampler, count: int) -> np.ndarray:
        return sampler(self.rng, self.target.box, count, self.area)

    def start(self, frame: np.ndarray, box: Box) -> float:
        self.rng = np.random.default_rng(self.seed)
        self.target = Target(frame, box, self.engine.geometry)
        self.reported = box
        self.head = OnlineHead(self.pretrained, self.seed, self.mined, self.first_rate)
        self.shift = SHIFT
        self.frames, self.update_due = 0, False
        self.look(frame)
        positives = self.features(self.sample(sampling.POSITIVES, FIRST_POSITIVES))
        self.positives = Memory(LONG_TERM * POSITIVES_A_FRAME, positives)
        halves = [self.sample(half, self.first_negatives // 2) for half in sampling.FIRST_NEGATIVES]
        negatives = self.features(np.vstack(halves))
        self.head.learn(self.positives, Memory(len(negatives), negatives), self.first_steps)
        self.head.set_rate(self.update_rate)
        nearby = negatives[:NEGATIVES_A_FRAME]
        self.negatives = Memory(SHORT_TERM * NEGATIVES_A_FRAME, nearby)
        self.fit_regressors()
        return self.score_gain * self.logits(self.features(np.array([box]))).item()

    def fit_regressors(self) -> None:
        """On the larger half of the samples, much as MDNet keeps those larger than the target."""
        boxes = self.sample(sampling.REGRESSION, REGRESSION_SAMPLES)
        boxes = boxes[boxes[:, 2:].prod(1).argsort()[len(boxes) // 2 :]]
        self.regressor = BoxRegressor(self.features(boxes), boxes, self.target.box, self.ridge)

    def relocate(self, box: Box) -> None:
        """The target moves as the reported box did, so that regression never enters the state."""
        centre = self.target.centre + box.centre - self.reported.centre
        self.target.move(centre, self.target.size * box.size / self.reported.size)
        self.reported = box

    def logits(self, features: Tensor) -> Tensor:
        return self.head.logits(features)

    def locate(self) -> tuple[Box, float]:
        """Equation 1, over the best five. Moves the target; gives its box and its logit."""
        boxes = self.sample(sampling.Sampler("gaussian", self.shift, 1.05), self.candidates)
        features = self.features(boxes)
        logits, best = self.logits(features).topk(min(BEST, len(boxes)))
        boxes, features, logit = boxes[best.cpu().numpy()], features[best], logits.mean().item()
        mean = Box(*boxes.mean(0))
        self.target.move(mean.centre, mean.size)
        if logit <= 0:
            return self.target.box, logit
        return Box(*self.regressor(features, boxes).mean(0).tolist()), logit

    def count_frame(self) -> None:
        self.frames += 1
        self.update_due |= self.frames % LONG_UPDATE_EVERY == 0

    def skip(self) -> None:
        self.count_frame()

    def step(self, frame: Image) -> Estimate:
        self.count_frame()
        self.look(frame)
        self.reported, logit = self.locate()
        if logit > 0:
            self.shift = SHIFT
            self.positives.add(self.features(self.sample(sampling.POSITIVES, POSITIVES_A_FRAME)))
            self.negatives.add(self.features(self.sample(sampling.NEGATIVES, NEGATIVES_A_FRAME)))
            if self.update_due:
                self.head.learn(self.positives, self.negatives, self.update_steps)
        else:
            self.shift = min(self.shift * SHIFT_GROWTH, MAX_SHIFT)
            newest = SHORT_TERM * POSITIVES_A_FRAME
            self.head.learn(self.positives, self.negatives, self.update_steps, newest)
        self.update_due = False
        return Estimate(self.reported, sigmoid(logit), self.score_gain * logit, lost=logit <= 0)
