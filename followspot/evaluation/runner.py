"""Running a tracker over a benchmark, in parallel, into a folder that a later run can resume."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Generator
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing
from pathlib import Path
from typing import Any

import cv2
from tqdm import tqdm

from followspot.datasets.sequence import Sequence
from followspot.errors import InputError
from followspot.evaluation.ledger import Ledger
from followspot.evaluation.protocols import run_protocol
from followspot.evaluation.result_files import ResultFolder
from followspot.evaluation.run import Run
from followspot.presets.loading import identify, load, tracker_maker
from followspot.tracking.tracker import Tracker

_tracker: Tracker  # a worker's own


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
    devices = str(options.get("device", "cpu")).split(",")
    # This fails early, and fills the graph cache for the workers.
    tracker = load(name, **options | {"device": devices[0]})
    identity, trained_on = identify(
        name, **options | {"device": devices[0].partition(":")[0], "threads": None}
    )
    ledger, results = Ledger(folder, protocol), ResultFolder(folder, protocol)
    ledger.claim(identity | {"data": root.resolve()}, trained_on)
    waiting = [sequence for sequence in sequences if not ledger.is_finished(sequence)]
    if min(workers, len(waiting)) > 1:
        shares = [
            options | {"device": devices[n % len(devices)]}
            for n in range(min(workers, len(waiting)))
        ]
        finished = _in_parallel(name, shares, sorted(waiting, key=len, reverse=True), protocol)
    else:
        finished = ((sequence, _run(tracker, sequence, protocol)) for sequence in waiting)
    done = len(sequences) - len(waiting)
    with closing(finished):  # on Ctrl-C, this ends the workers
        progress = tqdm(finished, folder.name, len(sequences), initial=done, disable=None)
        for sequence, runs in progress:
            ledger.finish(sequence, runs, results.write(sequence, runs))


def _run(tracker: Tracker, sequence: Sequence, protocol: str) -> list[Run]:
    try:
        return run_protocol(protocol, tracker, sequence)
    except InputError as error:
        raise InputError(f"{sequence.name}: {error}") from None


def _in_parallel(
    name: str, shares: list[dict[str, Any]], sequences: list[Sequence], protocol: str
) -> Generator[tuple[Sequence, list[Run]], None, None]:
    context = multiprocessing.get_context("spawn")
    queue = context.Queue()
    for options in shares:
        queue.put(options)
    others = set(multiprocessing.active_children())
    with ProcessPoolExecutor(len(shares), context, _start_worker, (name, queue)) as pool:
        jobs = {pool.submit(_run_in_worker, sequence, protocol): sequence for sequence in sequences}
        try:
            for job in as_completed(jobs):
                yield jobs.pop(job), job.result()
        except BrokenProcessPool:
            raise OSError(
                "a worker died, perhaps for lack of memory: try fewer --workers"
            ) from None
        finally:
            for worker in set(multiprocessing.active_children()) - others:
                worker.terminate()


def _start_worker(name: str, queue: Any) -> None:
    global _tracker
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    cv2.setNumThreads(0)
    _tracker = tracker_maker(name, quiet=True, **queue.get())()


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)


def _run_in_worker(sequence: Sequence, protocol: str) -> list[Run]:
    return _run(_tracker, sequence, protocol)
