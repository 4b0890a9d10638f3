"""The part of a video that a job covers."""

import re
from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass
from itertools import islice

from followspot.errors import InputError
from followspot.footage.prefetch import prefetch
from followspot.footage.source import BEGINNING, Footage, Frame, Moment

When = int | str | None  # a frame's number, or a time such as "2.5s" or "1:30"


@dataclass(frozen=True)
class Span:
    """From `start`, up to but without `end`."""

    start: Moment = BEGINNING
    end: Moment | None = None

    @classmethod
    def of(cls, start: When, end: When) -> "Span":
        return cls(_moment(start or 0), None if end is None else _moment(end))

    def is_over(self, number: int, time: float) -> bool:
        return self.end is not None and self.end.reached(number, time)

    def empty(self) -> InputError:
        end = self.end or "the end"
        return InputError(f"the video has no frame from {self.start} up to {end}")

    def numbers(self, footage: Footage) -> range:
        """Of footage that can seek."""
        first, stop = footage.number_at(self.start), footage.length or 0
        if self.end is not None:
            stop = min(stop, footage.number_at(self.end))
        if first >= stop:
            raise self.empty()
        return range(first, stop)


WHOLE = Span()


def _moment(when: int | str) -> Moment:
    if (text := str(when)).isdecimal():
        return Moment(number=int(text))
    if not re.fullmatch(r"\d*\.?\d+s|(\d+:){1,2}\d*\.?\d+", text):
        raise InputError(f"{when!r} is neither a frame number nor a time such as 2.5s or 1:30")
    parts = reversed(text.removesuffix("s").split(":"))
    return Moment(seconds=sum(float(part) * 60**place for place, part in enumerate(parts)))


def require_seeking(footage: Footage, job: str) -> None:
    if not footage.seekable:
        raise InputError(f"{job} needs a file or a folder, not a stream or a camera")


def frames_of(footage: Footage, numbers: range) -> Generator[Frame, None, None]:
    """Consecutive frames, forwards or backwards, decoded in another thread."""
    if not numbers:
        return
    if numbers.step > 0:
        frames = footage.ahead(Moment(numbers.start))
    else:
        frames = prefetch(footage.backwards(numbers[0], numbers[-1]))
    with closing(frames):
        yield from islice(frames, len(numbers))
