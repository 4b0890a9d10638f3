"""The user's boxes: where each target starts, and where one is corrected."""

import re
from typing import NamedTuple

from followspot.boxes import Box
from followspot.errors import InputError
from followspot.tracking.group import check_count


class Cue(NamedTuple):
    box: Box
    frame: int | None = None  # None is the first frame that is tracked
    target: int | None = None  # None is a new target

    @classmethod
    def parse(cls, text: str) -> "Cue":
        """[[ID@]FRAME:]X,Y,W,H"""
        parts = re.fullmatch(r"\s*(?:(?:(\d+)@)?(\d+):)?(.*)", text, re.DOTALL)
        assert parts is not None
        target, frame = (None if part is None else int(part) for part in parts.groups()[:2])
        try:
            return cls(Box(*map(float, parts[3].split(","))), frame, target)
        except (TypeError, ValueError):
            raise InputError(
                f"the box {text!r} is not four numbers, as in [[ID@]FRAME:]X,Y,W,H"
            ) from None


def count_targets(cues: list[Cue]) -> int:
    count = sum(cue.target is None for cue in cues)
    check_count(count)
    return count


def schedule(cues: list[Cue], first: int) -> list[tuple[int, int, Box]]:
    """Frame, target and box, by frame. New targets are numbered in the order given."""
    new = [cue for cue in cues if cue.target is None]
    starts = [(first if c.frame is None else c.frame, n, c.box) for n, c in enumerate(new)]
    corrections = [(c.frame or 0, c.target, c.box) for c in cues if c.target is not None]
    for frame, target, _ in corrections:
        if target >= len(starts) or frame <= starts[target][0]:
            raise InputError(f"there is no target {target} to correct before frame {frame}")
    planned = sorted(starts + corrections, key=lambda cue: cue[:2])
    if planned[0][0] < first:
        raise InputError(f"a box is for frame {planned[0][0]}, but tracking starts at {first}")
    if len({cue[:2] for cue in planned}) < len(planned):
        raise InputError("a target has two boxes for one frame")
    return planned
