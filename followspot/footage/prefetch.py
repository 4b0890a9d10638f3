"""Producing items in other threads."""

from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor


def prefetch[T](items: Iterable[T], depth: int = 3) -> Generator[T, None, None]:
    """The same items, and the same error, made up to `depth` ahead of their use."""
    source = iter(items)
    item = next(source, None)  # it can take long to reach, and here Ctrl-C stops that
    with ThreadPoolExecutor(1) as thread:
        pending = deque(thread.submit(next, source, None) for _ in range(depth))
        while item is not None:
            yield item
            item = pending.popleft().result()
            pending.append(thread.submit(next, source, None))


def map_ahead[S, T](
    make: Callable[[S], T], items: Iterable[S], threads: int
) -> Generator[T, None, None]:
    """As `map`, but side by side, and only a few results ahead of their use."""
    pending: deque[Future[T]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for item in items:
            pending.append(pool.submit(make, item))
            if len(pending) > 2 * threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
