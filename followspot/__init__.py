"""Give followspot a video and one box, and it follows that object."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from followspot.boxes import Box
from followspot.errors import InputError
from followspot.presets.loading import load, load_group
from followspot.tracking.group import Group
from followspot.tracking.tracker import Estimate, Tracker

if TYPE_CHECKING:
    from followspot.jobs.convert import convert
    from followspot.jobs.render import render
    from followspot.jobs.track import track
    from followspot.tracks.tracks import Tracks

__all__ = [
    "Box",
    "Estimate",
    "Group",
    "InputError",
    "Tracker",
    "Tracks",
    "convert",
    "load",
    "load_group",
    "render",
    "track",
]

# Imported on first use: a program that only calls a tracker needs no FFmpeg.
_MODULES = {
    "Tracks": "followspot.tracks.tracks",
    "convert": "followspot.jobs.convert",
    "render": "followspot.jobs.render",
    "track": "followspot.jobs.track",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'followspot' has no attribute {name!r}")
    return getattr(import_module(_MODULES[name]), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
