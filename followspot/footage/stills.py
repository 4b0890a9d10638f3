"""Footage whose frames are stored one by one: image files, or the pages of a TIFF."""

import threading
from abc import abstractmethod
from collections.abc import Generator, Iterable, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import chain
from pathlib import Path

import numpy as np

from followspot.errors import InputError
from followspot.footage import images
from followspot.footage.geometry import fit
from followspot.footage.prefetch import map_ahead
from followspot.footage.source import BEGINNING, DEFAULT_RATE, Footage, Frame, Moment
from followspot.tracking.frames import Image, as_rgb, scaled, whole
from followspot.tracking.levels import SAMPLES, Levels

READING_THREADS = 2
BATCH_PIXELS = 16_000_000  # of the TIFF pages that are read together


class Stills(Footage):
    """Every frame gets the size of the first."""

    seekable = True

    def __init__(self, label: str, count: int, fps: Fraction | None) -> None:
        super().__init__(label, fps or DEFAULT_RATE)
        self.count = self.expected_length = count
        if not fps:
            self._remark_on_guessed_rate()

    @abstractmethod
    def _read(self, number: int) -> np.ndarray | None:
        """Grey or RGB values of any depth, or None if they are damaged."""

    @property
    def length(self) -> int:
        return self.count

    def time_of(self, number: int) -> float:
        self._require(number)
        return float(number / self.rate)

    def number_at(self, moment: Moment) -> int:
        return moment.number_at_rate(self.rate)

    def frames(self, start: Moment = BEGINNING) -> Generator[Frame, None, None]:
        return (self.frame_at(number) for number in range(self.number_at(start), self.count))

    def ahead(self, start: Moment) -> Generator[Frame, None, None]:
        return map_ahead(self.frame_at, range(self.number_at(start), self.count), READING_THREADS)

    def backwards(self, start: int, stop: int = 0) -> Generator[Frame, None, None]:
        return (self.frame_at(number) for number in range(start, max(stop, 0) - 1, -1))

    def frame_at(self, number: int) -> Frame:
        time = self.time_of(number)
        if number not in self.damage and (values := self._read(number)) is not None:
            return Frame(self._picture(values), time, number)
        others = chain(reversed(range(number)), range(number + 1, self.count))
        return self._damaged(self._picture(self._first_good(others)), time, number)

    def _first_good(self, numbers: Iterable[int]) -> np.ndarray:
        for number in numbers:
            if number not in self.damage and (values := self._read(number)) is not None:
                return values
        raise InputError(f"{self.label} holds no image that can be decoded")

    @cached_property
    def _shape(self) -> tuple[int, ...]:
        return self._first_good(range(self.count)).shape[:2]

    @cached_property
    def _levels(self) -> Levels:
        numbers = np.unique(np.linspace(0, self.count - 1, SAMPLES).round().astype(int)).tolist()
        samples = (values for values in map(self._read, numbers) if values is not None)
        return Levels.of(values for values in samples if values.dtype != np.uint8)

    def _picture(self, values: np.ndarray) -> Image:
        picture = as_rgb(values) if values.dtype == np.uint8 else scaled(values, self._levels)
        height, width = self._shape
        return picture if values.shape[:2] == self._shape else fit(whole(picture), width, height)


class ImageFiles(Stills):
    def __init__(self, paths: Sequence[Path], label: str, fps: Fraction | None = None) -> None:
        if not paths:
            raise InputError(f"{label} holds no images")
        super().__init__(label, len(paths), fps)
        self.paths = paths

    def files(self) -> list[Path]:
        return [self.paths[number] for number in range(self.count)]

    @property
    def notes(self) -> list[str]:
        notes = super().notes
        if self.damage:
            notes[-1] += f" The first is {self.paths[min(self.damage)]}."
        return notes

    def _read(self, number: int) -> np.ndarray | None:
        try:
            return images.read_frame(self.paths[number])
        except images.DamagedImage:
            return None


class Stack(Stills):
    """A TIFF. OpenCV walks from its first page to any other, so pages are read in batches."""

    def __init__(self, path: Path, fps: Fraction | None = None) -> None:
        with path.open("rb") as file:
            self.pages = images.tiff_pages(file, path)
        if not self.pages:
            raise InputError(f"cannot decode {path} as an image")
        images.check_one_series(self.pages, path)
        super().__init__(str(path), len(self.pages), fps)
        self.path, self.lock = path, threading.Lock()
        self.batch_size = max(BATCH_PIXELS // max(p.width * p.height + 1 for p in self.pages), 1)
        self.batch: dict[int, np.ndarray] = {}  # by place
        self.last_place = 0

    def files(self) -> list[Path]:
        return [self.path]

    def _read(self, number: int) -> np.ndarray | None:
        place = self.pages[number].place
        with self.lock:
            playing, self.last_place = 0 < abs(place - self.last_place) <= 8, place
            if playing and place not in self.batch:
                first = place - place % self.batch_size
                self.batch = dict(
                    enumerate(images.read_pages(self.path, first, self.batch_size), first)
                )
            values = self.batch.get(place)
        return (
            next(iter(images.read_pages(self.path, place, 1)), None) if values is None else values
        )
