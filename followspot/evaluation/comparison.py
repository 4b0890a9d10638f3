"""Several trackers' results on one benchmark, scored side by side."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from followspot.datasets.benchmark import Benchmark, brief
from followspot.datasets.provenance import was_trained_on
from followspot.errors import InputError
from followspot.evaluation.ledger import Ledger
from followspot.evaluation.overlaps import CLIPPED_KINDS
from followspot.evaluation.reset import EAO_INTERVALS
from followspot.evaluation.result_files import ResultFolder
from followspot.evaluation.run import Run
from followspot.evaluation.scoring import Scoring
from followspot.evaluation.tallies import Scores, Tally, add

RESAMPLES = 2000


@dataclass(frozen=True)
class Entry:
    """One tracker. Its lists follow the benchmark's sequences."""

    name: str
    first_runs: list[Run]
    tallies: list[Tally]
    trained_on: list[bool]


def resampling(count: int) -> np.ndarray:
    """(RESAMPLES, count): how often each sequence is drawn. Every call gives the same draws."""
    return np.random.default_rng(0).multinomial(count, np.full(count, 1 / count), RESAMPLES)


class Comparison:
    """Scores the sequences that every tracker has a result for."""

    def __init__(self, benchmark: Benchmark, scoring: Scoring, folders: dict[str, Path]) -> None:
        self.scoring, self.notes, shared = scoring, list(benchmark.notes), benchmark.sequences
        results = {name: ResultFolder(path, scoring.protocol) for name, path in folders.items()}
        for name, folder in results.items():
            if missing := [s.name for s in benchmark.sequences if not folder.files(s)]:
                self.notes.append(f"Left out, as {name} has no result for them: {brief(missing)}.")
                shared = [sequence for sequence in shared if sequence.name not in missing]
        if not shared:
            raise InputError(f"no sequence has a result from each of {', '.join(folders)}")
        self.benchmark = replace(benchmark, sequences=shared)
        self.entries = [self._entry(name, folder) for name, folder in results.items()]
        self.totals = {entry.name: add(entry.tallies) for entry in self.entries}
        self.scores = {name: scoring.scores(total) for name, total in self.totals.items()}
        headlines = ["ao"] if shared[0].kind == "got10k" else []
        headlines += ["success_auc", "eao", "accuracy"]
        self.headline = next(
            key for key in headlines if all(key in s for s in self.scores.values())
        )
        self.notes += self._caveats()

    def _entry(self, name: str, folder: ResultFolder) -> Entry:
        ledger, entry = Ledger(folder.path, folder.protocol), Entry(name, [], [], [])
        trained_on = ledger.trained_on
        for sequence in self.benchmark.sequences:
            runs = folder.read(sequence)
            for run, keyframes in zip(runs, ledger.keyframes(sequence) or [], strict=False):
                run.keyframes = keyframes
            entry.first_runs.append(runs[0])
            entry.tallies.append(self.scoring.tally(runs, sequence))
            entry.trained_on.append(was_trained_on(sequence, trained_on))
        return entry

    def _caveats(self) -> list[str]:
        notes, sequences = [], self.benchmark.sequences
        if any(s.kind in CLIPPED_KINDS and s.frame_size is None for s in sequences):
            notes.append(
                "Without the frames, the image size is unknown: boxes are not clipped to it, "
                "so overlaps can be lower."
            )
        if self.scoring.restarts and self.headline != "eao":
            reason = "a run is too short for its interval"
            if self.scoring.year not in EAO_INTERVALS:
                reason = "its interval depends on the year, so give --year, from 2015 to 2018"
            notes.append(f"No EAO: {reason}.")
        for entry in self.entries:
            if seen := self.seen_by(entry):
                notes.append(f"{entry.name} was trained on {len(seen)} of these: {brief(seen)}.")
        return notes

    def seen_by(self, entry: Entry) -> list[str]:
        pairs = zip(self.benchmark.sequences, entry.trained_on, strict=True)
        return [sequence.name for sequence, seen in pairs if seen]

    def unseen_scores(self, entry: Entry) -> Scores | None:
        """Without the sequences that were trained on, if there are both kinds."""
        clean = [t for t, seen in zip(entry.tallies, entry.trained_on, strict=True) if not seen]
        return self.scoring.scores(add(clean)) if 0 < len(clean) < len(entry.tallies) else None

    def by_attribute(self, entry: Entry) -> dict[str, Tally]:
        pairs = list(zip(self.benchmark.sequences, entry.tallies, strict=True))
        attributes = sorted({tag for sequence, _ in pairs for tag in sequence.attributes})
        return {tag: add(t for s, t in pairs if tag in s.attributes) for tag in attributes}

    def difference(self, entry: Entry) -> dict[str, Any] | None:
        """From the first tracker's headline score, with a paired 95% bootstrap interval."""
        first, count = self.entries[0], len(entry.tallies)
        if entry is first or count < 2:
            return None
        gaps = self._resampled(entry) - self._first_resampled
        low, high = np.nanpercentile(gaps, [2.5, 97.5]).tolist()
        value = self.scores[entry.name][self.headline] - self.scores[first.name][self.headline]
        return {
            "from": first.name,
            "score": self.headline,
            "value": value,
            "low": low,
            "high": high,
        }

    @cached_property
    def _first_resampled(self) -> np.ndarray:
        return self._resampled(self.entries[0])

    def _resampled(self, entry: Entry) -> np.ndarray:
        draws = resampling(len(entry.tallies))
        sums = {key: draws @ np.array([t[key] for t in entry.tallies]) for key in entry.tallies[0]}
        totals = ({key: rows[n] for key, rows in sums.items()} for n in range(len(draws)))
        return np.array([self.scoring.scores(total).get(self.headline, np.nan) for total in totals])

    def summary(self) -> dict[str, dict[str, Any]]:
        """The content of summary.json."""
        return {entry.name: self._summarise(entry) for entry in self.entries}

    def _summarise(self, entry: Entry) -> dict[str, Any]:
        score, sequences = self.scoring.scores, self.benchmark.sequences
        optional = {
            "trained_on": self.seen_by(entry),
            "without_trained_on": self.unseen_scores(entry),
            "difference": self.difference(entry),
            "notes": self.notes,
            "by_attribute": {tag: score(total) for tag, total in self.by_attribute(entry).items()},
        }
        return {
            **self.scores[entry.name],
            "benchmark": self.benchmark.label,
            "partial": self.benchmark.partial,
            "protocol": self.scoring.protocol,
            "sequences": len(sequences),
            **{key: value for key, value in optional.items() if value},
            "by_sequence": {
                s.name: score(t) for s, t in zip(sequences, entry.tallies, strict=True)
            },
        }
