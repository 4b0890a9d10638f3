"""Checking and holding the files that a job writes."""

import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from followspot.errors import InputError
from followspot.storage import take_lock

STANDARD_OUTPUT = Path("-")


def check_outputs(outputs: list[Path], inputs: list[Path]) -> None:
    for path, uses in Counter(path.resolve() for path in outputs).items():
        if uses > 1:
            raise InputError(f"two outputs cannot both go to {path}")
    for path in filter(Path.exists, outputs):
        if path.is_dir():
            raise InputError(f"{path} is a folder: name a file")
        if any(map(path.samefile, filter(Path.exists, inputs))):
            raise InputError(f"{path} is the input, and would be overwritten")


@contextmanager
def claimed(path: Path) -> Iterator[None]:
    """Keeps other runs from writing this file. A new one is removed if it stays empty."""
    if path == STANDARD_OUTPUT or (path.exists() and not path.is_file()):
        yield
        return
    is_new = not path.exists()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        file = path.open("ab")
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}") from None
    with file:
        if sys.platform != "win32" and not take_lock(file):  # there, it would bar our own writer
            raise InputError(f"another run is writing {path}")
        try:
            yield
        finally:
            if is_new:
                _remove_if_empty(path)


@contextmanager
def unused_csv() -> Iterator[Path]:
    """boxes.csv, or boxes-2.csv and so on. Creating it is what makes it ours."""
    for number in count(1):
        path = Path("boxes.csv" if number == 1 else f"boxes-{number}.csv")
        with suppress(FileExistsError):
            path.touch(exist_ok=False)
            break
    try:
        yield path
    finally:
        _remove_if_empty(path)


def _remove_if_empty(path: Path) -> None:
    with suppress(OSError):
        if not path.stat().st_size:
            path.unlink()
