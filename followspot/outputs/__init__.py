"""What `track` writes. Each output stays valid, wherever the run stops."""

from typing import Protocol

from followspot.footage.source import Frame
from followspot.tracking.tracker import Estimate

Estimates = dict[int, Estimate]  # by target


class Output(Protocol):
    def add(self, frame: Frame, estimates: Estimates) -> None: ...

    def close(self) -> None: ...
