"""What every source of frames gives."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterator
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

import numpy as np

from followspot.errors import InputError
from followspot.footage.prefetch import prefetch
from followspot.tracking.frames import Image, whole

DEFAULT_RATE = Fraction(30)
TOLERANCE = 1e-4  # seconds by which a time may be rounded
LISTED_STRETCHES = 8


class Frame(NamedTuple):
    picture: Image  # RGB, as a player shows it
    time: float  # seconds from the source's first frame
    number: int
    damaged: bool = False  # then the picture is the last good one

    @property
    def image(self) -> np.ndarray:
        return whole(self.picture)


class Moment(NamedTuple):
    """A place in a video, by frame number or by time."""

    number: int = 0
    seconds: float = 0

    def reached(self, number: int, time: float) -> bool:
        return number >= self.number and time >= self.seconds - TOLERANCE

    def number_at_rate(self, rate: Fraction) -> int:
        return max(self.number, math.ceil((self.seconds - min(TOLERANCE, 0.5 / rate)) * rate))

    def __str__(self) -> str:
        return f"{self.seconds:g} s" if self.seconds else f"frame {self.number}"


BEGINNING = Moment()


class Sound(NamedTuple):
    """A file whose sound goes with the frames."""

    path: Path
    # From a packet's byte position and its own time to the frames' clock; None if it has no place.
    place: Callable[[int | None, float], float | None]


class Footage(ABC):
    """Every source can be played. Only one that is `seekable` can be read in any order."""

    seekable = False

    def __init__(self, label: str, rate: Fraction) -> None:
        self.label, self.rate = label, rate
        self.expected_length: int | None = None  # costs nothing and may be wrong: for progress
        self.sound: Sound | None = None
        self.remarks: list[str] = []
        self.damage: set[int] = set()  # the damaged frames that have been met

    @abstractmethod
    def frames(self, start: Moment = BEGINNING) -> Generator[Frame, None, None]: ...

    def __iter__(self) -> Iterator[Frame]:
        return self.frames()

    def ahead(self, start: Moment) -> Generator[Frame, None, None]:
        """The frames, decoded in another thread."""
        return prefetch(self.frames(start))

    @property
    def length(self) -> int | None:
        """The exact number of frames, if seekable. The first use may read through a whole file."""
        return None

    def lacks(self, number: int) -> bool:
        """Whether there is known to be no such frame. It reads no further than that frame."""
        return number < 0 or (self.length is not None and number >= self.length)

    def time_of(self, number: int) -> float:
        raise self._unseekable()

    def number_at(self, moment: Moment) -> int:
        """The first frame that has reached `moment`. There may be no such frame."""
        raise self._unseekable()

    def frame_at(self, number: int) -> Frame:
        """For scrubbing, from any thread: a frame near the last one comes quickly."""
        raise self._unseekable()

    def backwards(self, start: int, stop: int = 0) -> Generator[Frame, None, None]:
        """Frames `start`, `start - 1`, ... down to and with `stop`, in bounded memory."""
        raise self._unseekable()

    def files(self) -> list[Path]:
        return []

    @property
    def notes(self) -> list[str]:
        """What to tell the user, once the frames have been read."""
        if not (damage := sorted(self.damage)):
            return [*self.remarks]
        runs = np.split(damage, np.flatnonzero(np.diff(damage) > 1) + 1)
        names = [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
        listed = ", ".join(names[:LISTED_STRETCHES] + ["..."] * (len(names) > LISTED_STRETCHES))
        subject = "1 frame is" if len(damage) == 1 else f"{len(damage)} frames are"
        return [*self.remarks, f"{subject} damaged: {listed}."]

    def shortfall(self, last: Frame) -> str | None:
        """What to tell the user, if `last` should not have been the last frame."""
        return None

    def _damaged(self, picture: Image, time: float, number: int) -> Frame:
        self.damage.add(number)
        return Frame(picture, time, number, damaged=True)

    def _remark_on_guessed_rate(self) -> None:
        self.remarks.append(
            f"{self.label} has no timestamps, so times assume {float(self.rate):g} frames a "
            "second; --fps sets the rate."
        )

    def _require(self, number: int) -> None:
        if self.lacks(number):
            raise InputError(f"{self.label} has no frame {number}, only {self.length} from 0")

    def _unseekable(self) -> InputError:
        return InputError(f"{self.label} can only be played forwards: save it to a file first")
