"""Joining the network calls of trackers that run in different threads."""

import threading
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from followspot.engine import Engine

if TYPE_CHECKING:
    from followspot.network import Network

T = TypeVar("T")
Call = tuple[tuple[np.ndarray, ...], Future[list[np.ndarray]]]


class BatchingEngine:
    """A call waits until each job of `together` has called or ended. Then the batches run."""

    def __init__(self, engine: Engine) -> None:
        self.engine, self.geometry = engine, engine.geometry
        self.lock, self.running = threading.Lock(), 0
        self.calls: dict[str, list[Call]] = defaultdict(list)

    @property
    def network(self) -> "Network":
        return self.engine.network

    def together(self, jobs: list[Callable[[], T]]) -> list[Callable[[], T]]:
        """The same jobs. Each must then be run, in a thread of its own."""
        with self.lock:
            self.running += len(jobs)
        return [partial(self._job, job) for job in jobs]

    def run(self, graph: str, *inputs: np.ndarray) -> list[np.ndarray]:
        answer: Future[list[np.ndarray]] = Future()
        with self.lock:
            self.calls[graph].append((inputs, answer))
            self._flush()
        return answer.result()

    def _job(self, job: Callable[[], T]) -> T:
        try:
            return job()
        finally:
            with self.lock:
                self.running -= 1
                self._flush()

    def _flush(self) -> None:
        if sum(map(len, self.calls.values())) < self.running:
            return
        while self.calls:
            graph, calls = self.calls.popitem()
            inputs, answers = zip(*calls, strict=True)
            try:
                outputs = self.engine.run(graph, *map(np.concatenate, zip(*inputs, strict=True)))
                for index, answer in enumerate(answers):
                    answer.set_result([output[index : index + 1] for output in outputs])
            except BaseException as error:
                for answer in answers:
                    answer.set_exception(error)
