"""Producing items in a second thread."""

from collections import deque
from collections.abc import Generator, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")


def prefetch(items: Iterable[T], depth: int = 3) -> Generator[T, None, None]:
    """The same items, and the same error, made up to `depth` ahead of their use."""
    source = iter(items)
    item = next(source, None)  # it can take long to reach, and here Ctrl-C stops that
    with ThreadPoolExecutor(1) as thread:
        pending = deque(thread.submit(next, source, None) for _ in range(depth))
        while item is not None:
            yield item
            item = pending.popleft().result()
            pending.append(thread.submit(next, source, None))
