"""Several targets in one video, on one copy of the network."""

import os
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace
from functools import cache, partial

import numpy as np

from followspot.boxes import Box, overlap
from followspot.errors import InputError
from followspot.tracking.frames import Image, as_rgb, levels_of
from followspot.tracking.levels import Levels
from followspot.tracking.tracker import Estimate, Tracker

MAX_TARGETS = 256
SAME_OBJECT = 0.5  # the IoU from which two boxes claim one object
NEIGHBOURS = 8  # the other targets that each is told of
CONCEDED_SCORE = 0.25  # the most that a target scores on an object that another fits better


def check_count(targets: int) -> None:
    if targets > MAX_TARGETS:
        raise InputError(f"there are {targets} targets, and the limit is {MAX_TARGETS}")


class Group:
    """Each target has its own tracker. Two never claim one object: the worse fit is lost."""

    def __init__(self, make: Callable[[], Tracker], threads: int) -> None:
        self.make, self.threads = make, threads
        self.trackers: dict[int, Tracker] = {}
        self.levels: Levels | None = None  # of the frame in which the first target started
        self.estimates: dict[int, Estimate] = {}
        self.twins: set[tuple[int, int]] = set()  # were given one object in one frame

    def update(
        self,
        frame: Image,
        boxes: Mapping[int, Iterable[float]] | None = None,
        known: Iterable[Iterable[float]] | None = None,
    ) -> dict[int, Estimate]:
        """Every target's estimate, by id.

        `boxes` start or restart targets in this frame. `known` are the boxes, in this frame, of
        objects that no target may claim.
        """
        if not self.trackers:
            self.levels = levels_of(frame)
        frame, boxes = as_rgb(frame, levels=self.levels), boxes or {}
        taken = [Box(*box) for box in (() if known is None else known)]
        check_count(len({*self.trackers, *boxes}))
        fresh = {target: self.make() for target in boxes}
        started = {target: fresh[target].init(frame, box) for target, box in boxes.items()}
        moving = [target for target in self.trackers if target not in boxes]
        self._introduce(moving, taken)
        steps = self._run([partial(self.trackers[target].update, frame) for target in moving])
        self.trackers |= fresh
        self._note_twins(started)
        settled = self._settle(dict(zip(moving, steps, strict=True)), started, taken)
        self.estimates = dict(sorted((started | settled).items()))
        return dict(self.estimates)

    def remove(self, target: int) -> None:
        del self.trackers[target], self.estimates[target]

    def _introduce(self, targets: list[int], taken: list[Box]) -> None:
        """Tells each target where the nearest others were, and what they look like."""
        boxes = {target: each.box for target, each in self.estimates.items()}
        for target in targets:
            distance = partial(_distance, boxes[target])
            rivals = [other for other in boxes if self._are_rivals(target, other)]
            rivals.sort(key=lambda other: distance(boxes[other]))
            found = [boxes[other] for other in rivals if not self.estimates[other].lost]
            nearest = sorted(found[:NEIGHBOURS] + taken, key=distance)
            self.trackers[target].avoid(nearest[:NEIGHBOURS])
            looks = [look for other in rivals[:NEIGHBOURS] for look in self.trackers[other].looks]
            self.trackers[target].beware(looks)

    def _are_rivals(self, target: int, other: int) -> bool:
        return target != other and (target, other) not in self.twins

    def _note_twins(self, started: dict[int, Estimate]) -> None:
        if started:
            targets, boxes = list(started), np.array([each.box for each in started.values()])
            pairs = np.argwhere(overlap(boxes[:, None], boxes) >= SAME_OBJECT)
            self.twins = {pair for pair in self.twins if not started.keys() & pair}
            self.twins |= {(targets[first], targets[second]) for first, second in pairs}

    def _settle(
        self, moved: dict[int, Estimate], started: dict[int, Estimate], taken: list[Box]
    ) -> dict[int, Estimate]:
        """Given boxes keep their objects, and then the best fits do."""
        owners = {target: estimate.box for target, estimate in started.items()}
        for target, estimate in sorted(moved.items(), key=lambda item: -item[1].raw_score):
            if estimate.lost:
                continue
            rivals = taken + [box for o, box in owners.items() if self._are_rivals(target, o)]
            if rivals and overlap(rivals, estimate.box).max() >= SAME_OBJECT:
                score = min(estimate.score, CONCEDED_SCORE)
                moved[target] = replace(estimate, score=score, lost=True)
                self.trackers[target].concede()
            else:
                owners[target] = estimate.box
        return moved

    def _run(self, steps: list[Callable[[], Estimate]]) -> list[Estimate]:
        if len(steps) < 2 or self.threads == 1:
            return [step() for step in steps]
        futures = list(map(_pool(self.threads, os.getpid()).submit, steps))
        wait(futures)
        return [future.result() for future in futures]


def _distance(one: Box, other: Box) -> float:
    return abs(one.x - other.x) + abs(one.y - other.y)


@cache
def _pool(threads: int, process: int) -> ThreadPoolExecutor:
    """One for each process, as a fork inherits a pool but not its threads."""
    return ThreadPoolExecutor(threads)
