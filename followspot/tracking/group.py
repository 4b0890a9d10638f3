"""Several targets in one video, on one copy of the network."""

from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial

from followspot.errors import InputError
from followspot.tracking.frames import Image, as_rgb, levels_of
from followspot.tracking.levels import Levels
from followspot.tracking.tracker import Estimate, Tracker

MAX_TARGETS = 256


def check_count(targets: int) -> None:
    if targets > MAX_TARGETS:
        raise InputError(f"there are {targets} targets, and the limit is {MAX_TARGETS}")


class Group:
    """Each target has its own tracker, and gets the boxes that it would get alone."""

    def __init__(self, make: Callable[[], Tracker], threads: int) -> None:
        self.make, self.threads = make, threads
        self.trackers: dict[int, Tracker] = {}
        self.levels: Levels | None = None  # of the frame in which the first target started
        self.pool = ThreadPoolExecutor(threads)

    def update(
        self, frame: Image, boxes: Mapping[int, Iterable[float]] | None = None
    ) -> dict[int, Estimate]:
        """Every target's estimate, by id. `boxes` start or restart targets in this frame."""
        if not self.trackers:
            self.levels = levels_of(frame)
        frame, boxes = as_rgb(frame, levels=self.levels), boxes or {}
        check_count(len({*self.trackers, *boxes}))
        fresh = {target: self.make() for target in boxes}
        started = {target: fresh[target].init(frame, box) for target, box in boxes.items()}
        others = [target for target in self.trackers if target not in boxes]
        steps = self._run([partial(self.trackers[target].update, frame) for target in others])
        self.trackers |= fresh
        return dict(sorted([*started.items(), *zip(others, steps, strict=True)]))

    def remove(self, target: int) -> None:
        del self.trackers[target]

    def _run(self, steps: list[Callable[[], Estimate]]) -> list[Estimate]:
        if len(steps) < 2 or self.threads == 1:
            return [step() for step in steps]
        futures = list(map(self.pool.submit, steps))
        wait(futures)
        return [future.result() for future in futures]
