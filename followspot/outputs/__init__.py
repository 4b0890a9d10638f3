"""What is made from footage and tracks. Each output stays valid, wherever a run stops."""

from dataclasses import dataclass, field
from typing import Protocol

from followspot.footage.source import Frame
from followspot.tracks.rows import Rows, Stamp


class RowOutput(Protocol):
    def add(self, stamp: Stamp, rows: Rows) -> None: ...


class FrameOutput(Protocol):
    def add(self, frame: Frame, rows: Rows) -> None: ...


@dataclass
class Outputs:
    tables: list[RowOutput] = field(default_factory=list)
    videos: list[FrameOutput] = field(default_factory=list)
