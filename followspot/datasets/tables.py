"""Text files of numbers: truth, labels and results."""

from pathlib import Path

import numpy as np

from followspot.errors import InputError


def read_lines(path: Path) -> list[str]:
    """The lines that are not blank."""
    try:
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text") from None
    return [line.strip() for line in text.splitlines() if line.strip()]


def read_table(path: Path, columns: tuple[int, ...]) -> np.ndarray:
    rows = [line.replace(",", " ").split() for line in read_lines(path)]
    return np.array(rows, float).reshape(len(rows), -1 if rows else columns[0])
