"""How many threads this process can keep busy."""

import math
import os
from contextlib import suppress
from pathlib import Path


def available_cores() -> int:
    """The cores that it may run on, or fewer under a container's CPU limit."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, math.ceil(min(cores or 1, cpu_limit())))


def cpu_limit(
    groups: Path = Path("/sys/fs/cgroup"), membership: Path = Path("/proc/self/cgroup")
) -> float:
    """In cores: the lowest quota of this process's control group and of those above it."""
    own = {Path()}
    with suppress(OSError):
        for line in membership.read_text().splitlines():
            _, controllers, name = line.split(":", 2)
            if not controllers or "cpu" in controllers.split(","):
                own.add(Path(name.lstrip("/")))
    limits = [math.inf]
    for group in {part for path in own for part in (path, *path.parents)}:
        with suppress(OSError, ValueError):  # cgroup v2, whose quota is "max" if there is none
            quota, period = (groups / group / "cpu.max").read_text().split()
            limits.append(int(quota) / int(period))
        with suppress(OSError, ValueError):  # cgroup v1, where it is -1
            folder = groups / "cpu" / group
            quota, period = ((folder / f"cpu.cfs_{n}_us").read_text() for n in ("quota", "period"))
            limits.append(int(quota) / int(period))
    return min(limit for limit in limits if limit > 0)
