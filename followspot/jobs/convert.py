"""Labels, datasets and paths from footage and saved tracks."""

import re
import shutil
import sys
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
from tqdm import tqdm

from followspot.errors import InputError
from followspot.jobs.replay import Place, Tracked, check_range
from followspot.jobs.span import Span, When, frames_of
from followspot.outputs.claims import STANDARD_OUTPUT, check_outputs, claimed
from followspot.outputs.cvat import cvat_lines
from followspot.outputs.datasets import CocoDataset, Dataset, YoloDataset
from followspot.outputs.labels import Classes, labelled
from followspot.outputs.paths import path_lines
from followspot.outputs.tables import MotTable
from followspot.storage import replacing
from followspot.tracks.tracks import Tracks

DATASETS: dict[str, type[Dataset]] = {"yolo": YoloDataset, "coco": CocoDataset}
FORMATS = (*DATASETS, "cvat", "mot", "paths")


def convert(
    video: Place,
    tracks: Tracks | Place,
    out: Place,
    *,
    to: str,
    every: int | None = None,
    val: float | None = None,
    scale: float | None = None,
    smooth: float | None = None,
    targets: Sequence[int | str] | None = None,
    start: When = None,
    end: When = None,
    fps: float | None = None,
) -> list[str]:
    """What `followspot convert` does. It gives the lines that the command prints."""
    if to not in FORMATS:
        raise InputError(f"cannot convert to {to!r}: choose from {', '.join(FORMATS)}")
    for name, value, formats, least, most in (
        ("every", every, DATASETS, 1, 1e6),
        ("val", val, DATASETS, 0, 0.9),
        ("scale", scale, ["paths"], 1e-15, 1e15),
        ("smooth", smooth, ["paths"], 0, 3600),
    ):
        if value is not None:
            if to not in formats:
                raise InputError(f"--{name} is only for {' and '.join(formats)}")
            check_range(name, value, least, most)
    tracked, out = Tracked.open("convert", video, tracks, fps, targets), Path(out)
    numbers = Span.of(start, end).numbers(tracked.footage)
    tracks = Tracks({target: track.within(numbers) for target, track in tracked.tracks.items()})
    if to in DATASETS:
        prefix = re.sub(r"[^\w-]+", "_", Path(video).absolute().stem)
        held_out = 0.2 if val is None else val
        count = _write_dataset(
            tracked._replace(tracks=tracks), DATASETS[to], out, prefix, int(every or 1), held_out
        )
        return [*tracked.footage.notes, f"Wrote {count} labelled images to {out}"]
    check_outputs([out], tracked.inputs)
    with claimed(out):
        if to == "mot":
            with closing(MotTable(out, tracks, tracks.names)) as table:
                for stamp, rows in tracks.by_frame():
                    table.add(stamp, rows)
        elif to == "cvat":
            _write_lines(out, cvat_lines(tracks, tracked.size, tracked.footage.length or 0))
        else:
            _write_lines(out, path_lines(tracks, scale or 1, 0.1 if smooth is None else smooth))
    return [*tracked.footage.notes, f"Wrote {out}"]


def _write_lines(out: Path, lines: Iterable[str]) -> None:
    data = map(str.encode, lines)
    if out == STANDARD_OUTPUT:
        sys.stdout.buffer.writelines(data)
    elif not out.is_file():  # a pipe or a device, which must not be replaced
        with out.open("wb") as file:
            file.writelines(data)
    else:
        with replacing(out.resolve()) as scratch, scratch.open("wb") as file:
            file.writelines(data)


def _write_dataset(
    tracked: Tracked, kind: type[Dataset], out: Path, prefix: str, every: int, held_out: float
) -> int:
    """A frame with no label is left out, or it would teach that a lost target is background."""
    footage, size, tracks, _ = tracked
    labels = Tracks({target: labelled(track, size) for target, track in tracks.items()})
    chosen = np.unique(np.concatenate([track.frames for track in labels.values()]))[
        ::every
    ].tolist()
    if not chosen:
        raise InputError("no frame has a box that is not lost")
    first_held_out = chosen[-1 - int(held_out * len(chosen))] + 1
    numbers, wanted = range(chosen[0], chosen[-1] + 1), set(chosen)
    with _new_folder(out) as folder, closing(frames_of(footage, numbers)) as frames:
        dataset = kind(folder, prefix, Classes.of(tracks, tracks.names), size, first_held_out)
        for frame in tqdm(frames, "Writing", len(numbers), unit="frame", disable=None):
            if frame.number in wanted:
                dataset.add(frame, labels.at(frame.number))
        dataset.finish()
    return len(chosen)


@contextmanager
def _new_folder(out: Path) -> Iterator[Path]:
    """Its files appear when all are written, and never among those of an earlier run."""
    if out == STANDARD_OUTPUT or (out.exists() and not (out.is_dir() and not any(out.iterdir()))):
        raise InputError(f"cannot write a dataset to {out}: name a new or empty folder")
    scratch = out / f".{uuid.uuid4().hex}"
    scratch.mkdir(parents=True)
    try:
        yield scratch
        for child in list(scratch.iterdir()):
            child.rename(out / child.name)
    finally:
        shutil.rmtree(scratch)
