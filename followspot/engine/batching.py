"""Joining the network calls of trackers that run in different threads."""

import threading
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import Executor, Future
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from followspot.engine import Engine

if TYPE_CHECKING:
    from followspot.network import Network

T = TypeVar("T")
Call = tuple[tuple[np.ndarray, ...], Future[list[np.ndarray]]]


class BatchingEngine:
    """Within `together`, a call waits until each job has called or ended. Then the batches run."""

    def __init__(self, engine: Engine) -> None:
        self.engine, self.geometry = engine, engine.geometry
        self.changed, self.running, self.joining = threading.Condition(), 0, False
        self.calls: dict[str, list[Call]] = defaultdict(list)

    @property
    def network(self) -> "Network":
        return self.engine.network

    def together(self, jobs: list[Callable[[], T]], pool: Executor) -> list[Future[T]]:
        """`pool` needs a thread a job. Batches run in this thread, where PyTorch keeps caches."""
        with self.changed:
            self.running, self.joining = len(jobs), True
            try:
                futures = [pool.submit(self._job, job) for job in jobs]
                while self.running:
                    self.changed.wait_for(self._all_wait)
                    self._flush()
            finally:
                self.joining = False
                self._flush()
        return futures

    def run(self, graph: str, *inputs: np.ndarray) -> list[np.ndarray]:
        answer: Future[list[np.ndarray]] = Future()
        with self.changed:
            if not self.joining:
                return self.engine.run(graph, *inputs)
            self.calls[graph].append((inputs, answer))
            self.changed.notify()
        return answer.result()

    def _job(self, job: Callable[[], T]) -> T:
        try:
            return job()
        finally:
            with self.changed:
                self.running -= 1
                self.changed.notify()

    def _all_wait(self) -> bool:
        return sum(map(len, self.calls.values())) >= self.running

    def _flush(self) -> None:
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
