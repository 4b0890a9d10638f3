"""One tracker's folder of results, in the layouts of got10k, pysot and the VOT toolkit."""

import re
import struct
import zipfile
from functools import cached_property
from pathlib import Path

import numpy as np

from followspot.boxes import overlap
from followspot.datasets.labels import Labels
from followspot.datasets.otb import SKIPPED_ROWS, sequence_name
from followspot.datasets.sequence import Sequence
from followspot.datasets.tables import as_regions, check_pixels, padded_rows, read_flags
from followspot.errors import InputError
from followspot.evaluation.run import FAILURE, SKIPPED, START, TRACKED, Run
from followspot.storage import replacing, write_text
from followspot.tracks.table import read_table

EXPERIMENTS = {"ope": "unsupervised", "vot": "baseline", "vot-realtime": "realtime"}
REPETITION = re.compile(r"_\d{3}\.(txt|bin)$")

PYSOT_NAMES = {"Human4": "Human4-2"}
OVERLONG = {"monkey-17"}  # LaSOT's published results run past its truth, and toolkits trim them


class ResultFolder:
    def __init__(self, path: Path, protocol: str) -> None:
        self.path, self.protocol = path, protocol

    def write(self, sequence: Sequence, runs: list[Run]) -> list[Path]:
        """Gives the files written."""
        name, files = sequence.name, {}
        boxes = [_box_rows(run, sequence.origin, self.protocol != "ope") for run in runs]
        times = [
            [f"{value:.6f}" for value in run.seconds] for run in runs if run.seconds is not None
        ]
        if self.protocol == "ope":
            files = {f"{name}.txt": boxes[0], f"times/{name}_time.txt": times[0]}
        if self.protocol != "ope" or sequence.kind == "got10k":
            folder = name if self.protocol == "ope" else f"{EXPERIMENTS[self.protocol]}/{name}"
            files |= {f"{folder}/{name}_{n:03d}.txt": rows for n, rows in enumerate(boxes, 1)}
            files[f"{folder}/{name}_time.txt"] = list(map(",".join, zip(*times, strict=True)))
        elif sequence.kind == "otb":
            files[f"{PYSOT_NAMES.get(name, name)}.txt"] = boxes[0]
            # got10k spells two-target videos its own way, and skips no row.
            rows = boxes[0][:1] * SKIPPED_ROWS.get(name, 0) + boxes[0]
            name = name.replace("-", ".")
            files |= {f"got10k/{name}.txt": rows, f"got10k/times/{name}_time.txt": times[0]}
        for relative, rows in files.items():
            write_text(self.path / relative, "\n".join(rows) + "\n")
        return [Path(relative) for relative in files]

    def write_submission(self, sequences: list[Sequence]) -> Path:
        """The archive that GOT-10k's server takes, beside the folder."""
        path = self.path.with_name(f"{self.path.name}.zip")
        with replacing(path) as scratch, zipfile.ZipFile(scratch, "w") as archive:
            for sequence in sequences:
                for file in sorted((self.path / sequence.name).glob("*.txt")):
                    archive.write(file, file.relative_to(self.path), zipfile.ZIP_DEFLATED)
        return path

    @cached_property
    def _flat_files(self) -> dict[str, Path]:
        """By name, and by "otb/" and OTB's own spelling of the name."""
        paths = [p for p in sorted(self.path.glob("*.*")) if p.suffix.lower() in (".txt", ".csv")]
        return {
            key: path for path in paths for key in (path.stem, f"otb/{sequence_name(path.stem)}")
        }

    def files(self, sequence: Sequence) -> list[Path]:
        """One file a repetition; none if the folder has no result for this sequence."""
        name = sequence.name
        for folder in (self.path / EXPERIMENTS[self.protocol] / name, self.path / name):
            found = {p.stem: p for p in sorted(folder.glob("*")) if REPETITION.search(p.name)}
            if found:
                return list(found.values())
        flat = self._flat_files.get(name) or self._flat_files.get(f"{sequence.kind}/{name}")
        if sequence.kind == "own" or (sequence.kind == "otb" and "-" in name):
            flat = flat or self._flat_files.get(sequence.video)  # it may hold several targets
        return [flat] if flat and self.protocol == "ope" else []

    def read(self, sequence: Sequence) -> list[Run]:
        paths = self.files(sequence)
        runs = [self._read_run(path, sequence) for path in paths]
        for run, seconds in zip(runs, _read_times(paths), strict=False):
            run.seconds = seconds
        return runs

    def _read_run(self, path: Path, sequence: Sequence) -> Run:
        values, counts, origin = _read_rows(path, sequence)
        length = len(sequence)
        if sequence.kind == "otb" and len(values) == length + SKIPPED_ROWS.get(sequence.name, 0):
            values, counts = values[-length:], counts[-length:]
        if sequence.kind == "lasot" and sequence.name in OVERLONG:
            values, counts = values[:length], counts[:length]
        missing = length - len(values)
        if missing < 0 or sequence.visible[len(values) :].any():
            raise InputError(
                f"{path} has {len(values)} rows, but {sequence.name} has {length} frames"
            )
        codes = np.nan_to_num(values[:, 0])
        status = np.where(counts == 1, codes, TRACKED).astype(int)
        if self.protocol == "ope" and FAILURE in status:
            raise InputError(f"{path} has VOT's restarts: score it with --protocol vot")
        if self.protocol != "ope" and START not in status:
            raise InputError(f"{path} has no start row: score one-pass results with --protocol ope")
        values = np.pad(values, ((0, missing), (0, 0)), constant_values=np.nan)
        boxes, corners = as_regions(values, np.pad(counts, (0, missing)), origin)
        return Run(boxes, np.pad(status, (0, missing), constant_values=SKIPPED), corners=corners)


def _read_rows(path: Path, sequence: Sequence) -> tuple[np.ndarray, np.ndarray, int]:
    """A row a frame, each row's length, and what they call the first pixel."""
    if path.suffix == ".bin":
        return *_read_binary(path), sequence.origin
    labels = Labels.read(path)
    if labels.table.header or (path.stem == sequence.video != sequence.name):
        rows = _target_rows(labels, sequence)
        return rows, np.full(len(rows), rows.shape[1]), 0
    values, counts = padded_rows(labels.rows_within(len(sequence)), (1, 4, 8))
    check_pixels(values, path)
    return values, counts, sequence.origin


def _target_rows(labels: Labels, sequence: Sequence) -> np.ndarray:
    """Of several targets, the one that starts on the truth: tools number them as they like."""
    path, length, first = labels.table.path, len(sequence), sequence.visible.argmax()
    candidates = []
    for boxes, corners, listed in labels.targets(length, sequence.origin, as_truth=False).values():
        # With its own frame numbers, a run may cover just the sequence's part of a longer video.
        start = listed.argmax() if len(listed) > length and listed.sum() == length else 0
        rows = boxes if corners is None else corners.reshape(-1, 8)
        on_truth = overlap(boxes[start + first :][:1], sequence.boxes[first]).sum()
        candidates.append((on_truth, rows[start:], listed[start:]))
    on_truth, rows, listed = max(candidates, key=lambda candidate: candidate[0])
    if (len(candidates) > 1 or path.stem == sequence.video != sequence.name) and on_truth < 0.5:
        raise InputError(f"no target in {path} starts on the truth of {sequence.name}")
    if labels.is_ours and len(rows) == length and (gaps := sequence.visible & ~listed).any():
        raise InputError(f"{path} has no row for frame {gaps.argmax()} of {sequence.name}")
    return rows


def _box_rows(run: Run, origin: int, with_codes: bool) -> list[str]:
    boxes = (run.boxes + np.array([origin, origin, 0, 0])).tolist()
    return [
        str(status)
        if with_codes and status != TRACKED
        else "{:.4f},{:.4f},{:.4f},{:.4f}".format(*box)
        for box, status in zip(boxes, run.status.tolist(), strict=True)
    ]


def _read_times(results: list[Path]) -> list[np.ndarray]:
    """Seconds a frame for each repetition, wherever the toolkit that made them keeps them."""
    values = [path.with_name(f"{path.stem}_time.value") for path in results]
    if all(map(Path.exists, values)):
        return list(map(read_flags, values))
    name = f"{REPETITION.sub('', results[0].name).removesuffix(results[0].suffix)}_time.txt"
    for path in filter(
        Path.exists, (results[0].with_name(name), results[0].parent / "times" / name)
    ):
        return list(padded_rows(read_table(path))[0].T)
    return []


def _read_binary(path: Path) -> tuple[np.ndarray, np.ndarray]:
    """The VOT toolkit's default format: a count, then a type byte and the values of each row."""
    data, offset, rows = path.read_bytes(), struct.calcsize("<hI"), []
    try:
        for _ in range(struct.unpack_from("<hI", data)[1]):
            layout = {0: "<xI", 1: "<x4f", 2: "<xH8f"}[data[offset]]
            row = struct.unpack_from(layout, data, offset)
            if len(row) > 8 and row[0] != 4:
                raise KeyError
            rows.append(row[-8:])
            offset += struct.calcsize(layout)
    except (struct.error, KeyError, IndexError):
        raise InputError(
            f"{path} is damaged, or holds regions other than four-sided ones"
        ) from None
    table = np.array([row + (np.nan,) * (8 - len(row)) for row in rows], float).reshape(-1, 8)
    return table, np.array(list(map(len, rows)), int)
