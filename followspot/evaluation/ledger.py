"""What `evaluate` knows of a results folder: whose results it holds, and which are finished."""

import hashlib
import json
import sys
from itertools import count
from pathlib import Path
from typing import Any

from followspot.datasets.sequence import Sequence
from followspot.datasets.tables import read_json
from followspot.errors import InputError
from followspot.evaluation.run import Run
from followspot.storage import write_text


class Ledger:
    def __init__(self, folder: Path, protocol: str) -> None:
        self.folder, self.protocol = folder, protocol

    def claim(self, identity: dict[str, Any], trained_on: list[str]) -> None:
        """Takes the folder for one tracker. Another run's results are moved aside, not lost."""
        record = {
            "identity": json.loads(json.dumps(identity, default=str)),
            "trained_on": trained_on,
        }
        if self._read(self.folder / "run.json") == record:
            return
        if any(self.folder.glob("[!.]*")):
            if not (self.folder / "run.json").exists():
                raise InputError(f"{self.folder} holds other files: choose another --out")
            places = (self.folder.parent / "replaced" / f"{self.folder.name}-{n}" for n in count(1))
            aside = next(place for place in places if not place.exists())
            aside.parent.mkdir(exist_ok=True)
            self.folder.rename(aside)
            print(
                f"Results of other weights, options, code or data moved to {aside}", file=sys.stderr
            )
        write_text(self.folder / "run.json", json.dumps(record, indent=1))

    @property
    def trained_on(self) -> list[str]:
        return self._read(self.folder / "run.json").get("trained_on", [])

    def finish(self, sequence: Sequence, runs: list[Run], files: list[Path]) -> None:
        """Called once all of the sequence's files are in place."""
        entry = {
            "footage": sequence.footage_stamp,
            "digest": self._digest(sequence, list(map(str, files))),
            "files": list(map(str, files)),
            "keyframes": [run.keyframes for run in runs],
        }
        write_text(self._entry_path(sequence), json.dumps(entry))

    def is_finished(self, sequence: Sequence) -> bool:
        """The sequence keeps the stamp that this reads, so a change in mid-run shows next time."""
        stamp, entry = sequence.footage_stamp, self._read(self._entry_path(sequence))
        return entry.get("footage") == stamp and self.keyframes(sequence) is not None

    def keyframes(self, sequence: Sequence) -> list[int] | None:
        """Each run's count; None unless the sequence is finished, with the same truth and files."""
        entry = self._read(self._entry_path(sequence))
        try:
            return (
                entry["keyframes"]
                if entry["digest"] == self._digest(sequence, entry["files"])
                else None
            )
        except (KeyError, OSError):
            return None

    def _entry_path(self, sequence: Sequence) -> Path:
        return self.folder / ".finished" / self.protocol / f"{sequence.name}.json"

    def _digest(self, sequence: Sequence, files: list[str]) -> str:
        contents = [
            sequence.boxes.tobytes(),
            *((self.folder / name).read_bytes() for name in files),
        ]
        return hashlib.sha256(b"".join(contents)).hexdigest()

    @staticmethod
    def _read(path: Path) -> dict[str, Any]:
        try:
            content = read_json(path)
        except InputError:
            return {}
        return content if isinstance(content, dict) else {}
