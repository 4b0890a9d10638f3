"""The stretches of frames that someone should look at."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from followspot.tracks.rows import Reason, Rows, Stamp
from followspot.tracks.track import Track

PAUSE = 0.25  # seconds of sure rows that do not split a stretch
MOST_LISTED = 20


@dataclass
class Doubt:
    target: int
    first: Stamp
    last: Stamp
    reasons: set[Reason]

    @property
    def frames(self) -> range:
        return range(self.first.number, self.last.number + 1)

    @property
    def why(self) -> str:
        return ", ".join(map(str, sorted(self.reasons, reverse=True)))


class DoubtFinder:
    """Takes each target's rows in the order of their frames."""

    def __init__(self) -> None:
        self.doubts: list[Doubt] = []
        self.latest: dict[int, Doubt] = {}

    def add(self, stamp: Stamp, rows: Rows) -> None:
        for target, row in rows.items():
            if row.reason:
                self._extend(target, stamp, stamp, row.reason)

    def add_track(self, target: int, track: Track) -> None:
        """The same as adding its rows, but a run of like ones at a time."""
        if not len(doubtful := track.where(track.doubtful)):
            return
        changes = np.diff(doubtful.frames) > 1
        changes |= np.diff(doubtful.lost) | (np.diff(doubtful.records["flaw"]) != 0)
        for start, stop in pairwise([0, *np.flatnonzero(changes) + 1, len(doubtful)]):
            first, row = doubtful.entry(start)
            self._extend(target, first, doubtful.entry(stop - 1)[0], row.reason)

    def _extend(self, target: int, first: Stamp, last: Stamp, reason: Reason) -> None:
        doubt = self.latest.get(target)
        if not doubt or not (
            first.number == doubt.last.number + 1 or first.time - doubt.last.time <= PAUSE
        ):
            doubt = self.latest[target] = Doubt(target, first, last, set())
            self.doubts.append(doubt)
        doubt.last = last
        doubt.reasons.add(reason)


def clock(seconds: float) -> str:
    """As --start takes it."""
    minutes, hundredths = divmod(round(100 * seconds), 6000)
    return f"{minutes}:{hundredths / 100:05.2f}"


def place(target: int, name: str, first: Stamp, last: Stamp) -> str:
    who = f"target {target} ({name})" if name else f"target {target}"
    if first.number == last.number:
        return f"{who}, frame {first.number} ({clock(first.time)})"
    return f"{who}, frames {first.number}-{last.number} ({clock(first.time)}-{clock(last.time)})"


def listing(doubts: list[Doubt], names: Mapping[int, str], most: int | None = None) -> list[str]:
    """A line each, by frame. If there are too many, the shortest are left out."""
    longest = sorted(doubts, key=lambda doubt: -len(doubt.frames))[:most]
    lines = [
        f"  {place(d.target, names.get(d.target, ''), d.first, d.last)}: {d.why}"
        for d in sorted(longest, key=lambda doubt: (doubt.first.number, doubt.target))
    ]
    left_out = len(doubts) - len(longest)
    return lines + [f"  and {left_out} shorter ones"] * (left_out > 0)


def summary(doubts: list[Doubt], names: Mapping[int, str]) -> list[str]:
    if not doubts:
        return ["No stretch is doubtful."]
    return ["Doubtful stretches:", *listing(doubts, names, MOST_LISTED)]
