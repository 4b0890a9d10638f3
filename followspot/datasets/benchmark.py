"""A set of sequences, and how much of a published benchmark it is."""

from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from followspot.datasets.sequence import Sequence
from followspot.datasets.tables import read_names
from followspot.errors import InputError


@cache
def catalogue() -> dict[str, Any]:
    text = Path(__file__).with_name("catalogue.yaml").read_bytes()
    return yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))


def brief(names: list[str], most: int = 8) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")


@dataclass(frozen=True)
class Benchmark:
    name: str
    sequences: list[Sequence]
    members: list[str] | int  # the whole benchmark's sequences, or just their number
    year: int | None = None
    notes: tuple[str, ...] = ()  # what was left out, and why

    def with_frames(self) -> "Benchmark":
        """The part that a tracker can run on."""
        for sequence in self.sequences:
            sequence.check_length()
        ready = [sequence for sequence in self.sequences if sequence.has_frames]
        if not ready:
            raise InputError(f"{self.name} has truth, but no sequence has all of its frames")
        lacking = [sequence.name for sequence in self.sequences if not sequence.has_frames]
        notes = [f"Left out for lack of frames: {brief(lacking)}."] if lacking else []
        return replace(self, sequences=ready, notes=(*self.notes, *notes))

    def only(self, names: list[str]) -> "Benchmark":
        if unknown := set(names) - {sequence.name for sequence in self.sequences}:
            raise InputError(f"there is no sequence {min(unknown)!r} in this copy of {self.name}")
        return replace(self, sequences=[s for s in self.sequences if s.name in names])

    @property
    def _counts(self) -> tuple[int, int, int]:
        """How many sequences belong to the benchmark, how many it has, and how many do not."""
        names = {sequence.name for sequence in self.sequences}
        if isinstance(self.members, int):
            return len(names), self.members, 0
        return len(names & set(self.members)), len(self.members), len(names - set(self.members))

    @property
    def partial(self) -> bool:
        found, total, others = self._counts
        return found != total or others > 0

    @property
    def label(self) -> str:
        if not self.partial:
            return self.name
        found, total, others = self._counts
        extra = f", and {others} from elsewhere" if others else ""
        return f"partial: {found} of the {total} sequences of {self.name}{extra}"


def listed_folders(root: Path) -> tuple[list[Path], list[str]]:
    """The folders in `root` that have a groundtruth.txt, and the names that there should be."""
    folders = sorted(path.parent for path in root.glob("*/groundtruth.txt"))
    if not (root / "list.txt").exists():
        return folders, [folder.name for folder in folders]
    names = dict.fromkeys(read_names(root / "list.txt"))
    return [folder for folder in folders if folder.name in names], list(names)
