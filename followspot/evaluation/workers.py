"""Sharing sequences out between this process and helper processes."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack
from functools import partial

import cv2

from followspot.datasets.sequence import Sequence
from followspot.errors import InputError
from followspot.evaluation.protocols import run_protocol
from followspot.evaluation.run import Run
from followspot.tracking.tracker import Tracker

_tracker: Tracker  # a helper's own


def run_all(
    tracker: Tracker,
    helpers: list[Callable[[], Tracker]],
    sequences: list[Sequence],
    protocol: str,
    record: Callable[[Sequence, list[Run]], None],
) -> None:
    """`tracker` starts at once, while each of `helpers` makes another in a process of its own.

    Whichever is free takes the longest sequence left. `record` is called from several threads.
    """
    waiting = sorted(sequences, key=len, reverse=True)
    shared = iter(waiting)

    def work(run: Callable[[Sequence], list[Run]]) -> None:
        try:
            for sequence in shared:
                record(sequence, run(sequence))
        finally:
            waiting.clear()  # after a failure, nothing more is begun

    context, others = multiprocessing.get_context("spawn"), set(multiprocessing.active_children())
    with ExitStack() as stack:
        threads = stack.enter_context(ThreadPoolExecutor(max(len(helpers), 1)))
        pools = [
            stack.enter_context(ProcessPoolExecutor(1, context, _start_helper, (make,)))
            for make in helpers
        ]
        stack.callback(_end_processes, others)
        if helpers:
            stack.callback(cv2.setNumThreads, cv2.getNumThreads())
            cv2.setNumThreads(0)
        for pool in pools:
            pool.submit(int)  # starts its process
        feeders = [threads.submit(work, partial(_run_on, pool, protocol)) for pool in pools]
        work(partial(_run, tracker, protocol))
        for feeder in feeders:
            feeder.result()


def _run(tracker: Tracker, protocol: str, sequence: Sequence) -> list[Run]:
    try:
        return run_protocol(protocol, tracker, sequence)
    except InputError as error:
        raise InputError(f"{sequence.name}: {error}") from None


def _run_on(pool: ProcessPoolExecutor, protocol: str, sequence: Sequence) -> list[Run]:
    try:
        return pool.submit(_run_in_helper, protocol, sequence).result()
    except BrokenProcessPool:
        raise OSError("a worker died, perhaps for lack of memory: try fewer --workers") from None


def _end_processes(others: set[multiprocessing.process.BaseProcess]) -> None:
    for helper in set(multiprocessing.active_children()) - others:
        helper.terminate()


def _start_helper(make: Callable[[], Tracker]) -> None:
    global _tracker
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    cv2.setNumThreads(0)
    _tracker = make()


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)


def _run_in_helper(protocol: str, sequence: Sequence) -> list[Run]:
    return _run(_tracker, protocol, sequence)
