"""followspot behind other projects' interfaces. Each takes the arguments of `followspot.load`."""

from followspot.adapters.got10k import Got10kTracker
from followspot.adapters.opencv import OpenCvTracker

__all__ = ["Got10kTracker", "OpenCvTracker"]
