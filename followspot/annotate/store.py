"""The files of the page: the boxes that the user gave, and the CSV of all rows."""

import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from followspot.boxes import checked_box
from followspot.errors import InputError
from followspot.footage.source import Footage
from followspot.jobs.replay import fitted, size_of
from followspot.outputs.claims import claimed
from followspot.outputs.labels import Size, labelled
from followspot.presets.preset import DEFAULT
from followspot.tracks.cues import Cues, Stretch
from followspot.tracks.rows import GIVEN, Row
from followspot.tracks.table import read_table
from followspot.tracks.track import Track
from followspot.tracks.tracks import COLUMNS, Tracks

DELAY = 0.2  # seconds that the CSV waits, so that writing it does not hold up a first result
OTHER_BOX_COLUMNS = ("right", "bottom", "cx", "cy")


class Store:
    """A hidden file beside the CSV holds the chosen tracker, and keeps a second page out."""

    def __init__(self, out: Path, given: Path) -> None:
        self.out, self.given = out, given
        self.choice, self.held = out.with_name(f".{out.name}.tracker"), ExitStack()
        try:
            self.held.enter_context(claimed(self.choice))
        except InputError as error:
            raise InputError(str(error).replace(str(self.choice), str(out))) from None
        self.tracker = self.choice.read_text("utf-8", "replace") or DEFAULT
        self.writer = self.held.enter_context(ThreadPoolExecutor(1))
        self.outdated = False  # the given boxes were changed after the CSV was written
        self.latest = Tracks({})
        self.writing: Future[None] | None = None

    def load(self, footage: Footage, fps: float | None) -> tuple[Cues, dict[Stretch, Track]]:
        """What was given, and the stretches that need no tracking. Either file may be missing."""
        size, numbers, tracks = size_of(footage), range(footage.length or 0), Tracks({})
        if self.out.exists():
            _check_columns(self.out)
            tracks = fitted(Tracks.read(self.out), footage, size, fps)
        if not self.given.exists():
            cues = _cues_behind(tracks, size, numbers)
        else:
            _check_columns(self.given)
            cues = Cues.read(self.given).starting_at(0)
            self.outdated = not tracks or self.given.stat().st_mtime >= self.out.stat().st_mtime
        for frame, _, box in cues.in_order():
            if box and checked_box(box, *size) and frame not in numbers:
                raise InputError(f"a box is for frame {frame}, but the last is {numbers[-1]}")
        kept = {}
        for stretch in cues.stretches(numbers):
            if (track := tracks.get(stretch.target)) and _still_holds(
                stretch, track, self.outdated
            ):
                kept[stretch] = track.within(stretch.frames)
        return cues, kept

    def save_given(self, cues: Cues, tracker: str) -> None:
        cues.write(self.given)
        if tracker != self.tracker:
            self.choice.write_text(tracker, "utf-8")
            self.tracker = tracker

    def save_tracks_soon(self, tracks: Tracks) -> None:
        self.latest = tracks
        if self.writing:
            self.writing.cancel()
        self.writing = self.writer.submit(self._write_latest)

    @property
    def saving(self) -> bool:
        return bool(self.writing and not self.writing.done())

    @property
    def failure(self) -> BaseException | None:
        return self.writing.exception() if self.writing and self.writing.done() else None

    def close(self) -> None:
        self.held.close()
        if self.failure:
            self.latest.write(self.out)  # the disk may have room again; or else this says why not

    def _write_latest(self) -> None:
        time.sleep(DELAY)
        self.latest.write(self.out)


def _check_columns(path: Path) -> None:
    table = read_table(path)
    known = sum(map(table.has, (*COLUMNS, *OTHER_BOX_COLUMNS, "name")))
    if len(list(filter(None, table.header))) > known:
        raise InputError(
            f"{path} has columns of its own, which saving would drop: use a copy without"
        )


def _cues_behind(tracks: Tracks, size: Size, numbers: range) -> Cues:
    """For a CSV from `track`: its given boxes, or else its best, and ends where its rows stop."""
    cues = Cues()
    for target, track in tracks.items():
        for piece in track.pieces():
            if not (found := labelled(piece, size)):
                continue
            given = found.frames[found.scores == GIVEN].tolist()
            for frame in given or [int(found.frames[found.scores.argmax()])]:
                row = piece.at(frame)
                cues = cues.marking(target, frame, row and row.box).naming(target, track.name)
            for frame in (int(piece.frames[0]) - 1, int(piece.frames[-1]) + 1):
                cues = cues.marking(target, frame, None) if frame in numbers else cues
    return cues


def _still_holds(stretch: Stretch, track: Track, given_since: bool) -> bool:
    """Rows stand as they are, edited by hand or not, unless their boxes have changed since."""
    part = track.within(stretch.frames)
    if not np.any(part.scores):  # none, or those of a stretch that was never finished
        return False
    if not given_since:
        return True
    ends = (stretch.frames[0] - 1, stretch.opening), (stretch.frames.stop, stretch.closing)
    return (
        len(part) == len(stretch.frames)
        and GIVEN not in part.scores
        and all(track.at(frame) == (box and Row.given(box)) for frame, box in ends)
    )
