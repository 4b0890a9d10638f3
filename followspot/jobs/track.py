"""Tracking the user's boxes through footage, forwards or both ways, into the outputs."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import chain
from typing import Any, Self

from tqdm import tqdm

from followspot.boxes import checked_box
from followspot.errors import InputError
from followspot.footage.opening import open_footage
from followspot.footage.source import Footage, Frame
from followspot.jobs.following import Follower
from followspot.jobs.replay import Place, replay
from followspot.jobs.span import WHOLE, Span, When, frames_of, require_seeking
from followspot.outputs import Outputs
from followspot.presets.loading import load_group
from followspot.tracking.group import Group
from followspot.tracks.cues import Cues
from followspot.tracks.joining import assemble, join
from followspot.tracks.rows import Rows, Stamp
from followspot.tracks.tracks import Recorder, Tracks


def track(
    video: Place,
    boxes: Any,
    *,
    both_ways: bool = False,
    start: When = None,
    end: When = None,
    fps: float | None = None,
    tracker: Place | None = None,
    **options: Any,
) -> Tracks:
    """What `followspot track` does. Further options are those of `load`.

    `boxes` is one box (x, y, w, h) in the first frame; a list of such boxes, or of texts as --box
    takes them; the path of a --boxes file; or a dict from a target's number or name to a box, or
    to {frame: box}, where None ends the target.
    """
    cues, footage, recorder = Cues.of(boxes), open_footage(str(video), fps), Recorder()
    group = load_group(tracker, **options)
    with TrackingJob(footage, group, cues, Span.of(start, end), both_ways) as job:
        job.run(Outputs([recorder]))
    for note in job.notes:
        warnings.warn(note, stacklevel=2)
    return recorder.tracks(cues.names)


class TrackingJob:
    """Once it is made, the cues are known to fit. They may be asked for with the first frame."""

    def __init__(
        self,
        footage: Footage,
        group: Group,
        cues: Cues | Callable[[Frame], Cues],
        span: Span = WHOLE,
        both_ways: bool = False,
    ) -> None:
        if both_ways:
            require_seeking(footage, "tracking both ways")
        self.footage, self.group, self.span, self.both_ways = footage, group, span, both_ways
        self.tracked = 0  # frames
        self.notes: list[str] = []
        self.frames = footage.ahead(span.start)
        try:
            first = next(self.frames, None)
            if first is None or span.is_over(first.number, first.time):
                raise span.empty()
            self.first = first
            self.cues = (cues(first) if callable(cues) else cues).starting_at(first.number)
            self._check_cues()
        except BaseException:
            self.frames.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.frames.close()

    def run(self, outputs: Outputs) -> None:
        if self.both_ways:
            self._run_both_ways(outputs)
        else:
            self._run_forwards(outputs)
        self.notes += self.footage.notes

    def _run_forwards(self, outputs: Outputs) -> None:
        follower = Follower(self.group, self.cues.in_order())
        for frame in self._frames_forwards():
            rows = follower.step(frame)
            _add(outputs, Stamp(frame.number, frame.time), rows)
            for video in outputs.videos:
                video.add(frame, rows)
        if unused := [mark.frame for mark in follower.waiting if mark.box]:
            raise InputError(
                f"the box for frame {unused[0]} was not used, as the last frame was "
                f"{frame.number}; the other boxes are written"
            )

    def _run_both_ways(self, outputs: Outputs) -> None:
        numbers, forward = self.span.numbers(self.footage), Recorder()
        try:
            self._run_forwards(Outputs([forward]))
            backward = self._run_backwards(numbers.start)
        except BaseException:  # what was tracked forwards is kept, as in any run that stops
            for stamp, rows in forward.tracks({}).by_frame():
                _add(outputs, stamp, rows)
            raise
        ahead, parts = forward.tracks({}), []
        for stretch in self.cues.stretches(numbers):
            runs = (each[stretch.target].within(stretch.frames) for each in (ahead, backward))
            parts.append((stretch, join(stretch, *runs)))
        tracks = assemble(self.cues, parts, self.footage.time_of)
        for stamp, rows in tracks.by_frame():
            _add(outputs, stamp, rows)
        if outputs.videos:
            replay(self.footage, tracks, numbers, outputs.videos)

    def _run_backwards(self, first: int) -> Tracks:
        marks, recorder = self.cues.in_order(), Recorder()
        follower = Follower(self.group, marks, direction=-1)
        numbers = range(max(mark.frame for mark in marks if mark.box), first - 1, -1)
        with closing(frames_of(self.footage, numbers)) as frames:
            for frame in tqdm(frames, "Backwards", len(numbers), unit="frame", disable=None):
                recorder.add(Stamp(frame.number, frame.time), follower.step(frame))
        return recorder.tracks({})

    def _frames_forwards(self) -> Iterator[Frame]:
        span, footage, last = self.span, self.footage, self.first
        total = (span.end.number or None) if span.end else footage.expected_length
        with tqdm(None, "Forwards", total, initial=last.number, unit="frame", disable=None) as bar:
            for frame in chain([self.first], self.frames):
                if span.is_over(frame.number, frame.time):
                    break
                yield frame
                bar.update()
                last, self.tracked = frame, self.tracked + 1
                if span.is_over(frame.number + 1, frame.time):
                    break
            else:
                self.notes += filter(None, [footage.shortfall(last)])
        if dropped := last.number + 1 - self.first.number - self.tracked:
            self.notes.append(f"Dropped {dropped} frames to keep up with the source.")

    def _check_cues(self) -> None:
        if not self.cues.marks:
            raise InputError("there is no box to track")
        footage, (height, width) = self.footage, self.first.picture.shape[:2]
        for number, _, box in self.cues.in_order():
            if box is None:
                continue
            checked_box(box, width, height)
            problem = f"a box is for frame {number}, but"
            if number < self.first.number:
                raise InputError(f"{problem} tracking starts at {self.first.number}")
            if footage.lacks(number):
                raise InputError(f"{problem} the last is {(footage.length or 0) - 1}")
            if self.span.is_over(number, footage.time_of(number) if footage.seekable else 0):
                raise InputError(f"{problem} tracking ends before {self.span.end}")


def _add(outputs: Outputs, stamp: Stamp, rows: Rows) -> None:
    for table in outputs.tables:
        table.add(stamp, rows)
