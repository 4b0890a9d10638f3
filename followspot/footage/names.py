"""Which files of a folder are its frames, and in what order."""

import os
import re
import sys
from collections import Counter
from decimal import Decimal
from itertools import pairwise
from pathlib import Path

from followspot.errors import InputError

IMAGE_SUFFIXES = (".bmp", ".jpeg", ".jpg", ".pgm", ".png", ".ppm", ".tif", ".tiff", ".webp")
NUMBER = r"[0-9]+(?:\.[0-9]+)?"


def natural_key(name: str) -> list[str | int]:
    """Sorts frame2 before frame10."""
    parts = re.split(r"([0-9]+)", name.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)]


def image_names(folder: Path) -> list[str]:
    """The frames in a folder, in playing order, without hidden files, other files and strays."""
    with os.scandir(folder) as entries:
        names = [
            entry.name
            for entry in entries
            if entry.name.lower().endswith(IMAGE_SUFFIXES)
            and not entry.name.startswith(".")
            and not entry.is_dir()
        ]
    frames = _without_strays(sorted(names, key=natural_key), folder)
    for first, second in pairwise(frames):
        if _stem(first) == _stem(second):
            raise InputError(f"{folder} has two images of one frame: {first} and {second}")
    return _by_decimals(frames, folder)


def _decimal_key(name: str) -> list[str | Decimal]:
    parts = re.split(f"({NUMBER})", _stem(name))
    return [Decimal(part) if index % 2 else part for index, part in enumerate(parts)]


def _by_decimals(names: list[str], folder: Path) -> list[str]:
    """10.2 comes before 10.16 if it counts, and after it if it is a time. A 10.04 settles that."""
    fractions = {digits for name in names for digits in re.findall(r"[0-9]\.([0-9]+)", name)}
    if not fractions or (ordered := sorted(names, key=_decimal_key)) == names:
        return names
    distinct = all(a != b for a, b in pairwise(map(_decimal_key, ordered)))
    if distinct and any(re.match("0.", digits) for digits in fractions):
        return ordered
    first, second = next(pair for pair in zip(names, ordered, strict=True) if pair[0] != pair[1])
    raise InputError(
        f"{folder} has no clear order, as either of {first} and {second} may come first: "
        "give the numbers in the names equal lengths"
    )


def _stem(name: str) -> str:
    return name.rpartition(".")[0].casefold()


def _without_strays(names: list[str], folder: Path) -> list[str]:
    """Where a series of names differs only in its numbers, an image with no fellow is a stray."""
    series = {name: re.sub(NUMBER, "#", _stem(name)) for name in names}
    sizes = Counter(series.values())
    long = [pattern for pattern, size in sizes.most_common() if size > 1]
    if sum(sizes[pattern] for pattern in long) <= len(names) / 2:
        return names
    if len(long) > 1:
        first, second = (next(n for n in names if series[n] == pattern) for pattern in long[:2])
        raise InputError(
            f"{folder} holds more than one series of images, such as {first} and {second}: "
            "move all but one away"
        )
    if strays := [name for name in names if series[name] != long[0]]:
        print(f"Left out of {folder}: {strays[:8]}", file=sys.stderr)
    return [name for name in names if series[name] == long[0]]
