"""Streaming footage through a group of trackers, into the outputs."""

from collections import deque
from collections.abc import Callable, Iterable
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from itertools import chain

from tqdm import tqdm

from followspot.boxes import Box, checked_box
from followspot.errors import InputError
from followspot.footage.source import BEGINNING, Footage, Frame, Moment
from followspot.outputs.plan import OutputPlan
from followspot.tracking.group import Group
from followspot.tracks.cues import Cue, schedule


@dataclass(frozen=True)
class Span:
    """From `start`, up to but without `end`."""

    start: Moment = BEGINNING
    end: Moment | None = None

    def is_over(self, number: int, time: float) -> bool:
        return self.end is not None and self.end.reached(number, time)


@dataclass
class Outcome:
    tracked: int = 0
    notes: list[str] = field(default_factory=list)


def track_video(
    footage: Footage,
    group: Group,
    cues: list[Cue] | Callable[[Frame], list[Cue]],
    plan: OutputPlan,
    span: Span = Span(),
) -> Outcome:
    """`cues` may be made from the first frame. No file is touched until they are known to fit."""
    outcome = Outcome()
    with ExitStack() as stack:
        frames = stack.enter_context(closing(footage.ahead(span.start)))
        first = next(frames, None)
        if first is None or span.is_over(first.number, first.time):
            end = span.end or "the end"
            raise InputError(f"the video has no frame from {span.start} up to {end}")
        waiting = deque(schedule(cues(first) if callable(cues) else cues, first.number))
        _check_cues(waiting, first, footage, span)
        outputs = [stack.enter_context(closing(output)) for output in plan.open(footage)]
        progress = stack.enter_context(
            tqdm(total=footage.length, initial=first.number, unit="frame", disable=None)
        )
        last = first
        for frame in chain([first], frames):
            if span.is_over(frame.number, frame.time):
                break
            estimates = group.update(frame.picture, _due(waiting, frame.number))
            for output in outputs:
                output.add(frame, estimates)
            progress.update()
            last, outcome.tracked = frame, outcome.tracked + 1
            if span.is_over(frame.number + 1, frame.time):
                break
        else:
            outcome.notes += filter(None, [footage.shortfall(last)])
    if dropped := last.number + 1 - first.number - outcome.tracked:
        outcome.notes.append(f"Dropped {dropped} frames to keep up with the source.")
    if waiting:
        raise InputError(
            f"the box for frame {waiting[0][0]} was not used, as the last frame was {last.number}; "
            "the other boxes are written"
        )
    return outcome


def _check_cues(
    cues: Iterable[tuple[int, int, Box]], first: Frame, footage: Footage, span: Span
) -> None:
    height, width = first.picture.shape[:2]
    for number, _, box in cues:
        checked_box(box, width, height)
        if footage.length and number >= footage.length:
            raise InputError(f"a box is for frame {number}, but the last is {footage.length - 1}")
        if span.is_over(number, 0):
            raise InputError(f"a box is for frame {number}, but tracking ends before {span.end}")


def _due(waiting: deque[tuple[int, int, Box]], number: int) -> dict[int, Box]:
    boxes = {}
    while waiting and waiting[0][0] <= number:
        _, target, box = waiting.popleft()
        boxes[target] = box
    return boxes
