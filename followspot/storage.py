"""The per-user cache, and writing files so that no reader sees half of one."""

import hashlib
import importlib.util
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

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
