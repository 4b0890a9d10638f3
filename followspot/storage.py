"""The per-user cache, and writing files so that no reader sees half of one and no two runs mix."""

import hashlib
import importlib.util
import os
import sys
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from platformdirs import user_cache_path


def cache_folder() -> Path:
    return Path(os.environ.get("FOLLOWSPOT_CACHE") or user_cache_path("followspot"))


def code_digest(class_paths: list[str]) -> str:
    """Changes with the source of these classes' packages and of this one, without importing it."""
    digest = hashlib.sha256()
    for package in sorted({"followspot", *(path.partition(".")[0] for path in class_paths)}):
        if (spec := importlib.util.find_spec(package)) and spec.origin:
            origin = Path(spec.origin)
            for file in (
                sorted(origin.parent.rglob("*.py")) if origin.stem == "__init__" else [origin]
            ):
                digest.update(file.read_bytes())
    return digest.hexdigest()[:12]


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a scratch path, which takes the place of `path` if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{uuid.uuid4().hex}{path.suffix}")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8")


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Waits until no other process holds `path`. The system frees the lock if its holder dies."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.with_name(f".{path.name}.lock").open("ab") as file:
        if not take_lock(file):
            print(f"followspot: waiting for another run to finish with {path}", file=sys.stderr)
            while not take_lock(file):
                time.sleep(0.1)
        yield


def take_lock(file: BinaryIO) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    except OSError as error:  # some network file systems have no locks
        print(f"followspot: cannot lock {file.name}: {error.strerror}", file=sys.stderr)
    return True
