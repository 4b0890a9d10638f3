"""The work on one video: what the user gave, its history, and what has been tracked of it."""

from collections import deque
from collections.abc import Callable
from threading import Condition
from typing import NamedTuple, Self

import numpy as np

from followspot.annotate.reel import Reel
from followspot.annotate.runs import Runner, Start
from followspot.annotate.store import Store
from followspot.footage.source import Footage
from followspot.tracking.group import Group
from followspot.tracks.cues import Cues, Stretch
from followspot.tracks.joining import assemble, join
from followspot.tracks.rows import Reason, Row, Stamp
from followspot.tracks.track import Track, record
from followspot.tracks.tracks import Tracks

UNDO_DEPTH = 100


class Work(NamedTuple):
    """All that an edit can change."""

    cues: Cues
    tracker: str


class Session:
    """Rows are kept by their stretch, so an edit leaves others alone and undo needs no tracking."""

    def __init__(
        self,
        footage: Footage,
        work: Work,
        kept: dict[Stretch, Track],
        trackers: list[str],
        group_of: Callable[[str], Group],
        store: Store | None = None,
    ) -> None:
        self.reel, self.work, self.store = Reel(footage), work, store
        self.trackers, self.group_of = trackers, group_of
        self.past, self.future = deque[Work](maxlen=UNDO_DEPTH), deque[Work]()
        self.done = {(work.tracker, stretch): part for stretch, part in kept.items()}
        self.edits, self.last_used = 0, dict.fromkeys(self.done, 0)
        self.pending: list[Stretch] = []  # by urgency
        self.tracks = Tracks({})  # as it is saved: the rows of a pending stretch are lost
        self.lock = Condition()
        self.runner = Runner(self.reel, group_of, lambda: self.tracks, self._run_ended, self.lock)
        with self.lock:
            for stretch, part in kept.items():
                self.runner.adopt(work.tracker, stretch, part)
            self._update()
            if store and store.outdated:
                self._save()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        with self.lock:
            self.runner.want({})
        for thread in self.runner.threads:
            thread.join()
        if self.store:
            self.store.close()

    def edit(self, change: Callable[[Work], Work], frame: int) -> None:
        """`frame` is where the user is, around which tracking starts."""
        with self.lock:
            if (changed := change(self.work)) != (before := self.work):
                self._adopt(changed, frame)
                self.past.append(before)
                self.future.clear()
                self._forget()

    def undo(self, frame: int) -> None:
        self._travel(self.past, self.future, frame)

    def redo(self, frame: int) -> None:
        self._travel(self.future, self.past, frame)

    def progress(self) -> float | None:
        """The share of the pending runs that is done; None if none is going on."""
        with self.lock:
            if not self.runner.queue:
                return None
            lengths = self._needs()
            done = sum(min(self.runner.runs[start].count, n) for start, n in lengths.items())
            return done / sum(lengths.values())

    def preview(self) -> Tracks:
        """The tracks, with what the unfinished runs have found so far."""
        with self.lock:
            tracks = dict(self.tracks)
            for target in {stretch.target for stretch in self.pending}:
                tracks[target] = Track(tracks[target].records.copy(), tracks[target].name)
            for stretch in self.pending:
                starts = Start.pair(self.work.tracker, stretch)
                # Until they are joined, the run from the newer box is the one to believe.
                for start in sorted(
                    starts, key=lambda start: start.mark.frame == self.runner.shown
                ):
                    if part := self.runner.runs[start].part(len(stretch.frames)):
                        frames = range(part.frames[0], part.frames[-1] + 1)
                        tracks[stretch.target].within(frames).records[:] = part.records
            return Tracks(tracks)

    def _travel(self, source: deque[Work], sink: deque[Work], frame: int) -> None:
        with self.lock:
            if source:
                before = self.work
                self._adopt(source[-1], frame)
                source.pop()
                sink.append(before)

    def _adopt(self, work: Work, frame: int) -> None:
        if self.store:
            self.store.save_given(work.cues, work.tracker)
        self.work, self.runner.shown, self.runner.problem = work, frame, ""
        self._update()
        self._save()

    def _run_ended(self) -> None:
        pending = len(self.pending)
        self._update()
        if len(self.pending) < pending:
            self._save()

    def _save(self) -> None:
        if self.store:
            self.store.save_tracks_soon(self.tracks)

    def _update(self) -> None:
        """Joins the stretches whose runs are there, and asks for the runs that are not."""
        cues, tracker = self.work
        stretches = list(cues.stretches(self.reel.numbers))
        missing = {s for s in stretches if (tracker, s) not in self.done and not self._joined(s)}
        here = self.runner.shown or 0
        fresh = sorted(missing - set(self.pending), key=lambda stretch: _distance(stretch, here))
        self.pending = fresh + [stretch for stretch in self.pending if stretch in missing]
        parts = ((s, self.done.get((tracker, s)) or self._placeholder(s)) for s in stretches)
        self.tracks = assemble(cues, parts, self.reel.footage.time_of)
        self.runner.want(self._needs())

    def _needs(self) -> dict[Start, int]:
        """Runs from the frame of the last edit come first."""
        tracker, shown = self.work.tracker, self.runner.shown
        needs = [(start, len(s.frames)) for s in self.pending for start in Start.pair(tracker, s)]
        return dict(sorted(needs, key=lambda need: need[0].mark.frame != shown))

    def _joined(self, stretch: Stretch) -> bool:
        length, parts = len(stretch.frames), {}
        for start in Start.pair(self.work.tracker, stretch):
            run = self.runner.runs.get(start)
            if run is None or run.count < length:
                return False
            parts[start.direction] = run.part(length)
        self.done[self.work.tracker, stretch] = join(stretch, parts.get(1), parts.get(-1))
        return True

    def _placeholder(self, stretch: Stretch) -> Track:
        box, frames = stretch.opening or stretch.closing, stretch.frames
        assert box is not None
        row = Row.unseen(Row.given(box).box, Reason.PENDING)
        records = np.repeat(record(Stamp(0, 0), row), len(frames))
        records["frame"] = np.arange(frames.start, frames.stop)
        records["time"] = self.reel.times[frames.start : frames.stop]
        return Track(records)

    def _forget(self) -> None:
        """Drops the rows that undo cannot reach any more, and the runs from boxes that are gone."""
        self.edits += 1
        for key in self._keys(self.work):
            self.last_used[key] = self.edits
        old = {key for key, edit in self.last_used.items() if edit < self.edits - UNDO_DEPTH}
        for key in old:
            del self.last_used[key]
            self.done.pop(key, None)
        self.runner.keep_only(
            {start for key in self._keys(self.work) for start in Start.pair(*key)}
        )

    def _keys(self, work: Work) -> list[tuple[str, Stretch]]:
        return [(work.tracker, stretch) for stretch in work.cues.stretches(self.reel.numbers)]


def _distance(stretch: Stretch, frame: int) -> tuple[int, int]:
    """Of two that are as near, the later comes first."""
    return max(stretch.frames[0] - frame, frame - stretch.frames[-1]), -stretch.frames[0]
