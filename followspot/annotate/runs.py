"""Runs of a tracker from one box in one direction, in the background, the most urgent first."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from threading import Condition, Thread
from typing import NamedTuple

import numpy as np

from followspot.annotate.reel import Reel
from followspot.boxes import Box, overlap
from followspot.jobs.following import Follower
from followspot.tracking.group import SAME_OBJECT, Group
from followspot.tracks.cues import Mark, Stretch
from followspot.tracks.rows import Stamp
from followspot.tracks.track import RECORD, Track, record
from followspot.tracks.tracks import Tracks

WORKING, OPEN = 2, 4  # runs that advance at once, and that may hold a decoder


class Start(NamedTuple):
    tracker: str
    mark: Mark
    direction: int

    @classmethod
    def pair(cls, tracker: str, stretch: Stretch) -> list["Start"]:
        """Those that a stretch needs, the forward one first."""
        ends = (
            (stretch.frames[0] - 1, stretch.opening, 1),
            (stretch.frames.stop, stretch.closing, -1),
        )
        return [cls(tracker, Mark(n, stretch.target, box), way) for n, box, way in ends if box]


@dataclass(eq=False)
class Run:
    """A finished run serves any shorter stretch from its box, so a correction reuses it."""

    start: Start
    records: np.ndarray  # in the order of tracking
    count: int = 0  # of those that are filled in
    wanted: int = 0
    thread: Thread | None = None

    def part(self, length: int) -> Track:
        return Track(self.records[: min(length, self.count)][:: self.start.direction])


class Runner:
    """Its methods are called with `lock` held, and so is `on_finish`."""

    def __init__(
        self,
        reel: Reel,
        group_of: Callable[[str], Group],
        tracks: Callable[[], Tracks],
        on_finish: Callable[[], None],
        lock: Condition,
    ) -> None:
        self.reel, self.group_of, self.lock = reel, group_of, lock
        self.tracks, self.on_finish = tracks, on_finish
        self.runs: dict[Start, Run] = {}
        self.queue: list[Run] = []  # the unfinished ones, by urgency
        self.threads: list[Thread] = []
        self.shown: int | None = None  # the frame of the last edit
        self.problem = ""

    def want(self, lengths: dict[Start, int]) -> None:
        """The runs that are needed, the most urgent first, and how many frames of each."""
        self.queue = []
        for start, length in lengths.items():
            run = self.runs.get(start)
            if run is None or (len(run.records) if run.thread else run.count) < length:
                run = self.runs[start] = Run(start, np.zeros(length, RECORD))
            run.wanted = length
            if run.count < length:
                self.queue.append(run)
        self.threads = [thread for thread in self.threads if thread.is_alive()]
        for run in self.runs.values():
            if run.thread and run not in self.queue[:OPEN]:
                run.thread = None
        for run in self.queue[:WORKING]:
            if not run.thread:
                run.thread = Thread(target=self._work, args=[run], daemon=True)
                run.thread.start()
                self.threads.append(run.thread)
        self.lock.notify_all()

    def adopt(self, tracker: str, stretch: Stretch, part: Track) -> None:
        """The saved rows of a stretch with one box are the run from that box."""
        start, *other = Start.pair(tracker, stretch)
        if not other and len(part) == len(stretch.frames):
            self.runs[start] = Run(start, part.records[:: start.direction], count=len(part))

    def keep_only(self, starts: set[Start]) -> None:
        self.runs = {start: run for start, run in self.runs.items() if start in starts}

    def _work(self, run: Run) -> None:
        try:
            self._track(run)
        except Exception as error:  # the page shows it, and the next edit tries again
            with self.lock:
                self.problem = f"Tracking stopped: {error}"
                self.want({})

    def _track(self, run: Run) -> None:
        tracker, mark, direction = run.start
        follower = Follower(self.group_of(tracker), [mark], direction)
        numbers = range(mark.frame, mark.frame + direction * (len(run.records) + 1), direction)
        others = self._others(mark)
        with closing(self.reel.frames(numbers, mark.frame == self.shown)) as frames:
            follower.step(next(frames))
            for frame in frames:
                row = follower.step(frame, self._known(others, frame.number))[mark.target]
                with self.lock:
                    run.records[run.count] = record(Stamp(frame.number, frame.time), row)
                    run.count += 1
                    if run in self.queue and run.count >= run.wanted:
                        self.on_finish()
                    self.lock.wait_for(lambda: run not in self.queue[WORKING:OPEN])
                    if run not in self.queue[:WORKING]:
                        run.thread = None
                        return
        raise EOFError("the video ended early")

    def _others(self, mark: Mark) -> set[int]:
        """A target that is on the object in the user's box, rightly or not, is no rival."""
        assert mark.box is not None
        tracks = self.tracks()
        alike = {
            target
            for target, row in tracks.at(mark.frame).items()
            if not row.lost and overlap(row.box, mark.box) > SAME_OBJECT
        }
        return set(tracks) - alike - {mark.target}

    def _known(self, others: set[int], number: int) -> list[Box]:
        rows = self.tracks().at(number) if others else {}
        return [row.box for target, row in rows.items() if target in others and not row.lost]
