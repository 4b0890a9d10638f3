"""Frames of a video in any order, with those around the last one kept at hand."""

import threading
from collections.abc import Callable, Generator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from itertools import islice

from followspot.footage.source import Frame

STEP = 10  # a move of at most so many frames is taken for one of many


class Scrubber:
    """It keeps `reach` frames on each side. `entry` tells where decoding a frame has to begin."""

    def __init__(
        self,
        play: Callable[[int], Generator[Frame, None, None]],
        entry: Callable[[int], int],
        reach: int,
    ) -> None:
        self.play, self.entry, self.reach = play, entry, reach
        self.lock, self.worker = threading.Lock(), ThreadPoolExecutor(1)
        self.held: dict[int, Frame] = {}
        self.last = 0  # the frame that was asked for
        self.cursor: Generator[Frame, None, None] | None = None
        self.upcoming = 0  # the cursor's next frame
        self.earlier: tuple[range, Future[list[Frame]]] | None = None  # being read by the worker

    def frame_at(self, number: int) -> Frame:
        with self.lock:
            self._take_earlier(number)
            if number not in self.held:
                self._advance_to(number)
            self.held = {
                n: frame for n, frame in self.held.items() if abs(n - number) <= self.reach
            }
            if 0 < self.last - number <= STEP or number - 1 not in self.held:
                self._read_earlier(number)
            self.last = number
            return self.held[number]

    def _advance_to(self, number: int) -> None:
        cursor, self.cursor = self.cursor, None  # after an error, start afresh
        if cursor is None or not self.entry(number) <= self.upcoming <= number:
            self.upcoming = max(self.entry(number), number - self.reach // 2)
            cursor = self.play(self.upcoming)
        for frame in islice(cursor, number + 1 - self.upcoming):
            if frame.number >= number - self.reach:
                self.held[frame.number] = frame
        self.cursor, self.upcoming = cursor, number + 1

    def _read_earlier(self, number: int) -> None:
        """A step back may need a whole group of pictures, so it is begun before it is taken."""
        near = range(number - 1, max(number - 1 - self.reach // 2, -1), -1)
        missing = next((n for n in near if n not in self.held), None)
        if missing is not None and not self.earlier:
            numbers = range(max(missing + 1 - self.reach // 2, 0), missing + 1)
            self.earlier = numbers, self.worker.submit(self._read, numbers)

    def _read(self, numbers: range) -> list[Frame]:
        with closing(self.play(numbers.start)) as frames:
            return list(islice(frames, len(numbers)))

    def _take_earlier(self, wanted: int) -> None:
        if self.earlier and (wanted in self.earlier[0] or self.earlier[1].done()):
            (_, frames), self.earlier = self.earlier, None
            self.held |= {frame.number: frame for frame in frames.result()}
