"""What the user gave: each target's boxes, ends and name."""

import math
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise
from numbers import Integral, Real
from pathlib import Path
from typing import Any, NamedTuple

from followspot.boxes import Box
from followspot.errors import InputError
from followspot.storage import write_text
from followspot.tracking.group import check_count
from followspot.tracks.names import as_cell, checked_name, read_targets
from followspot.tracks.rows import rounded
from followspot.tracks.table import read_table

FIRST = -1  # stands for the first frame that is tracked, until that is known


class Mark(NamedTuple):
    """A box starts the target here. None ends it: tracking stops short of this frame."""

    frame: int
    target: int
    box: Box | None


class Stretch(NamedTuple):
    """The frames between two of a target's marks, which depend on no other of its marks."""

    target: int
    frames: range
    opening: Box | None  # in the frame before them
    closing: Box | None  # in the frame after them


@dataclass(frozen=True)
class Cues:
    marks: Mapping[int, Mapping[int, Box | None]] = field(default_factory=dict)  # target, frame
    names: Mapping[int, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        check_count(len(self.marks))

    @classmethod
    def of(cls, boxes: Any) -> "Cues":
        """From any form that `followspot.track` takes."""
        if isinstance(boxes, Cues):
            return boxes
        if isinstance(boxes, os.PathLike) or (isinstance(boxes, str) and _names_a_file(boxes)):
            return cls.read(Path(boxes))
        if isinstance(boxes, Mapping):
            return cls._from_mapping(boxes)
        if isinstance(boxes, str) or not isinstance(boxes, Iterable):
            return cls().adding([boxes])
        items = list(boxes)
        return cls().adding([items] if items and isinstance(items[0], Real) else items)

    @classmethod
    def _from_mapping(cls, boxes: Mapping[Any, Any]) -> "Cues":
        cues = cls()
        for key, value in sorted(boxes.items(), key=lambda item: isinstance(item[0], str)):
            target = cues.next_target if isinstance(key, str) else _whole(key, "target")
            if not isinstance(value, Mapping):
                cues = cues.marking(target, FIRST, _as_box(value))
            for frame, box in value.items() if isinstance(value, Mapping) else ():
                mark = None if box is None else _as_box(box)
                cues = cues.marking(target, _whole(frame, "frame"), mark)
            cues = cues.naming(target, key if isinstance(key, str) else "")
        return cues

    @classmethod
    def read(cls, path: Path) -> "Cues":
        table = read_table(path)
        if table.has("score", "lost"):
            raise InputError(f"{path} holds tracked boxes: --boxes takes only those that you give")
        boxes, frames = table.boxes().tolist(), table.whole_numbers("frame").tolist()
        targets, names = read_targets(table)
        marks: dict[int, dict[int, Box | None]] = {target: {} for target in sorted(set(targets))}
        for index, (frame, target, box) in enumerate(zip(frames, targets, boxes, strict=True)):
            mark = None if math.isnan(box[0]) else Box(*box)
            if marks[target].setdefault(frame, mark) != mark:
                raise table.error(index, f"target {target} has two rows for frame {frame}")
        return cls(marks, names)

    def write(self, path: Path) -> None:
        lines = ["frame,target,x,y,w,h,name\n"]
        for frame, target, box in self.in_order():
            numbers = ",".join(map(repr, rounded(box))) if box else ",,,"
            lines.append(f"{frame},{target},{numbers},{as_cell(self.names.get(target, ''))}\n")
        write_text(path, "".join(lines))

    @property
    def next_target(self) -> int:
        return max(self.marks, default=-1) + 1

    def adding(self, boxes: Iterable[Any]) -> "Cues":
        """Boxes, or texts as [[ID@]FRAME:]X,Y,W,H. New targets are numbered in the order given."""
        cues = self
        for target, frame, box in sorted(map(_parse, boxes), key=lambda cue: cue[0] is not None):
            if target is None:
                target = cues.next_target
            elif target not in cues.marks:
                raise InputError(f"there is no target {target} to correct in frame {frame}")
            elif frame in cues.marks[target]:
                raise InputError(f"target {target} has two boxes for frame {frame}")
            cues = cues.marking(target, frame, box)
        return cues

    def marking(self, target: int, frame: int, box: Box | None) -> "Cues":
        own = {**self.marks.get(target, {}), frame: box}
        return replace(self, marks={**self.marks, target: own})

    def unmarking(self, target: int, frame: int) -> "Cues":
        """A target goes with its last box."""
        own = _without(self.marks[target], frame)
        if not any(own.values()):
            return self.without(target)
        return replace(self, marks={**self.marks, target: own})

    def naming(self, target: int, name: str) -> "Cues":
        named = {target: name} if (name := checked_name(name)) else {}
        return replace(self, names=_without(self.names, target) | named)

    def without(self, target: int) -> "Cues":
        return Cues(_without(self.marks, target), _without(self.names, target))

    def starting_at(self, first: int) -> "Cues":
        marks = {}
        for target, own in self.marks.items():
            if not any(own.values()):
                raise InputError(f"target {target} has an end, but no box")
            if FIRST in own and first in own:
                raise InputError(f"target {target} has two boxes for frame {first}")
            marks[target] = {first if frame == FIRST else frame: own[frame] for frame in own}
        return replace(self, marks=marks)

    def in_order(self) -> list[Mark]:
        marks = self.marks.items()
        return sorted(Mark(frame, target, own[frame]) for target, own in marks for frame in own)

    def stretches(self, span: range) -> Iterator[Stretch]:
        """Those that touch a box."""
        for target, own in self.marks.items():
            inside = {frame: box for frame, box in own.items() if frame in span}
            for before, after in pairwise([span.start - 1, *sorted(inside), span.stop]):
                opening, closing = inside.get(before), inside.get(after)
                if after - before > 1 and (opening or closing):
                    yield Stretch(target, range(before + 1, after), opening, closing)


def _without(mapping: Mapping[int, Any], unwanted: int) -> dict[int, Any]:
    return {key: value for key, value in mapping.items() if key != unwanted}


def _names_a_file(text: str) -> bool:
    return Path(text).suffix[1:].isalpha() or Path(text).is_file()


def _whole(value: Any, what: str) -> int:
    if not isinstance(value, Integral) or int(value) < 0:
        raise InputError(f"a {what} is a whole number from 0, not {value!r}")
    return int(value)


def _as_box(values: Any) -> Box:
    if isinstance(values, str):
        return Box.parse(values)
    try:
        return Box(*map(float, values))
    except (TypeError, ValueError):
        raise InputError(f"a box is four numbers x, y, w, h, not {values!r}") from None


def _parse(cue: Any) -> tuple[int | None, int, Box]:
    """Its target, if it names one; its frame; and its box."""
    if isinstance(cue, str) and (parts := re.match(r"\s*(?:(\d{1,9})@)?(\d{1,9}):", cue)):
        target = None if parts[1] is None else int(parts[1])
        return target, int(parts[2]), Box.parse(cue[parts.end() :])
    return None, FIRST, _as_box(cue)
