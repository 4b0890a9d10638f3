"""Running a tracker over a benchmark, in parallel, into a folder that a later run can resume."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from tqdm import tqdm

from followspot.datasets.sequence import Sequence
from followspot.evaluation.ledger import Ledger
from followspot.evaluation.result_files import ResultFolder
from followspot.evaluation.run import Run
from followspot.evaluation.workers import run_all
from followspot.presets.loading import identify, load, tracker_maker
from followspot.tracking.tracker import Tracker


def evaluate(
    name: str,
    options: dict[str, Any],
    root: Path,
    sequences: list[Sequence],
    protocol: str,
    folder: Path,
    workers: int,
) -> None:
    """`options` are `load`'s, but `device` may list several, which the workers share out.

    The caller holds `locked(folder)` until it has read the results.
    """
    if workers > 1:  # or each would start a thread for every core
        options = options | {"threads": options.get("threads") or 1}
    devices = str(options.get("device", "cpu")).split(",")
    # This fails early, and fills the graph cache for the workers.
    tracker = load(name, **options | {"device": devices[0]})
    identity, trained_on = identify(
        name, **options | {"device": devices[0].partition(":")[0], "threads": None}
    )
    ledger, results = Ledger(folder, protocol), ResultFolder(folder, protocol)
    ledger.claim(identity | {"data": root.resolve()}, trained_on)
    waiting = [sequence for sequence in sequences if not ledger.is_finished(sequence)]
    helpers: list[Callable[[], Tracker]] = [
        partial(_load_quietly, name, options | {"device": devices[number % len(devices)]})
        for number in range(1, min(workers, len(waiting)))
    ]
    done = len(sequences) - len(waiting)
    with tqdm(desc=folder.name, total=len(sequences), initial=done, disable=None) as progress:

        def record(sequence: Sequence, runs: list[Run]) -> None:
            ledger.finish(sequence, runs, results.write(sequence, runs))
            with progress.get_lock():
                progress.update()

        run_all(tracker, helpers, waiting, protocol, record)


def _load_quietly(name: str, options: dict[str, Any]) -> Tracker:
    return tracker_maker(name, quiet=True, **options)()
