"""Running a tracker over a sequence: in one pass, or with VOT's restarts."""

import sys
from collections.abc import Callable
from time import perf_counter

import numpy as np

from followspot.boxes import Box
from followspot.datasets.benchmark import brief
from followspot.datasets.sequence import Sequence
from followspot.evaluation.overlaps import frame_overlaps
from followspot.evaluation.run import FAILURE, START, TRACKED, Run
from followspot.footage.source import Frame
from followspot.tracking.tracker import Tracker

PROTOCOLS = ("ope", "vot", "vot-realtime")
RESTART_AFTER, REPETITIONS = 5, 15
REALTIME_GRACE, REALTIME_RATE = 3, 20.0
Clock = Callable[[], float]


def start_box(sequence: Sequence, index: int) -> Box:
    if sequence.corners is None:
        return Box(*sequence.boxes[index].tolist())
    return Box.for_polygon(sequence.corners[index])


class _Recorder:
    """Calls a tracker and writes down what it says, and how long it takes."""

    def __init__(self, tracker: Tracker, sequence: Sequence, clock: Clock) -> None:
        self.tracker, self.sequence, self.clock = tracker, sequence, clock
        self.run = Run.blank(len(sequence))
        self.seconds, self.keyframes = np.zeros(len(sequence)), 0
        self.damaged: list[str] = []

    def call(self, frame: Frame, start: bool) -> float:
        """As in `track`, the tracker does not see a damaged frame, and its last box stands."""
        index = frame.number
        if frame.damaged:
            self.damaged.append(str(index))
            if not start:
                self.hold(index)
                return 0
        box = start_box(self.sequence, index) if start else None
        image = frame.picture if self.tracker.only_crops and not start else frame.image
        before = self.clock()
        estimate = self.tracker.init(image, box) if box else self.tracker.update(image)
        self.seconds[index] = self.clock() - before
        self.keyframes += estimate.keyframe
        self.run.boxes[index], self.run.status[index] = estimate.box, START if start else TRACKED
        return self.seconds[index]

    def hold(self, index: int) -> None:
        self.run.boxes[index], self.run.status[index] = self.run.boxes[index - 1], TRACKED

    def finish(self) -> Run:
        if self.damaged:
            name = self.sequence.name
            print(f"{name} has damaged frames: {brief(self.damaged)}", file=sys.stderr)
        return Run(self.run.boxes, self.run.status, self.seconds, self.keyframes)


def one_pass(tracker: Tracker, sequence: Sequence) -> Run:
    """Starts at the first frame that has a truth."""
    recorder, first = _Recorder(tracker, sequence, perf_counter), sequence.visible.argmax()
    for frame in sequence.play():
        if frame.number >= first:
            recorder.call(frame, start=frame.number == first)
    return recorder.finish()


def with_restarts(
    tracker: Tracker, sequence: Sequence, realtime: bool = False, clock: Clock = perf_counter
) -> Run:
    """VOT's protocol. In real time, a tracker that is late misses frames and its box stays."""
    recorder, visible = _Recorder(tracker, sequence, clock), sequence.visible
    run, interval = recorder.run, 1 / (sequence.rate or REALTIME_RATE) if realtime else np.inf
    next_start: int | None = 0
    delay, grace = 0.0, 0
    for index, frame in enumerate(sequence.play()):
        starting = next_start is not None
        if next_start is not None:
            if index < next_start or not visible[index]:
                continue
            next_start, delay, grace = None, 0.0, REALTIME_GRACE
        if delay > interval:
            delay -= interval
            recorder.hold(index)
        else:
            delay = max(recorder.call(frame, starting) - interval, 0)
            if delay and grace:
                delay, grace = 0, grace - 1
        judged = visible[index] and not starting
        if judged and frame_overlaps(run, sequence, slice(index, index + 1))[0] <= 0:
            run.boxes[index], run.status[index] = np.nan, FAILURE
            next_start = index + RESTART_AFTER
    return recorder.finish()


def run_protocol(protocol: str, tracker: Tracker, sequence: Sequence) -> list[Run]:
    """VOT repeats a tracker that draws random numbers, here with a new seed each time."""
    if protocol == "ope":
        return [one_pass(tracker, sequence)]
    if protocol == "vot-realtime" or tracker.seed is None:
        return [with_restarts(tracker, sequence, realtime=protocol == "vot-realtime")]
    runs, first_seed = [], tracker.seed
    for tracker.seed in range(first_seed, first_seed + REPETITIONS):
        runs.append(with_restarts(tracker, sequence))
    tracker.seed = first_seed
    return runs
