"""What every source of frames gives."""

from abc import ABC, abstractmethod
from collections.abc import Generator, Iterator
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

import numpy as np

from followspot.footage.prefetch import prefetch
from followspot.tracking.frames import Image, whole

DEFAULT_RATE = Fraction(30)


class Frame(NamedTuple):
    picture: Image  # RGB, as a player shows it
    time: float  # seconds from the source's first frame
    number: int

    @property
    def image(self) -> np.ndarray:
        return whole(self.picture)


class Moment(NamedTuple):
    """A place in a video, by frame number or by time."""

    number: int = 0
    seconds: float = 0

    def reached(self, number: int, time: float) -> bool:
        return number >= self.number and time >= self.seconds - 1e-4

    def __str__(self) -> str:
        return f"{self.seconds:g} s" if self.seconds else f"frame {self.number}"


BEGINNING = Moment()


class Footage(ABC):
    rate = DEFAULT_RATE
    length: int | None = None  # in frames, where the source states it
    sound: Path | None = None  # a file whose sound goes with the frames

    @abstractmethod
    def frames(self, start: Moment = BEGINNING) -> Iterator[Frame]: ...

    def __iter__(self) -> Iterator[Frame]:
        return self.frames()

    def ahead(self, start: Moment) -> Generator[Frame, None, None]:
        """The frames, decoded in another thread."""
        return prefetch(self.frames(start))

    def files(self) -> list[Path]:
        return []

    def shortfall(self, last: Frame) -> str | None:
        """What to tell the user, if `last` should not have been the last frame."""
        return None
