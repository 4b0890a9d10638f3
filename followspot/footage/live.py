"""Cameras, and keeping up with a source that does not wait for the tracker."""

import threading
import time
from collections.abc import Generator, Iterator
from fractions import Fraction
from itertools import count

import cv2

from followspot.errors import InputError
from followspot.footage.source import BEGINNING, DEFAULT_RATE, Footage, Frame, Moment
from followspot.tracking.frames import as_rgb


class Camera(Footage):
    def __init__(self, name: str, fps: Fraction | None = None) -> None:
        cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
        self.capture = cv2.VideoCapture(int(name) if name.isdecimal() else name)
        if not self.capture.isOpened():
            raise InputError(f"{name} is neither a file nor a camera that can be opened")
        stated = Fraction(max(round(self.capture.get(cv2.CAP_PROP_FPS)), 0))
        super().__init__(f"camera {name}", fps or stated or DEFAULT_RATE)

    def frames(self, start: Moment = BEGINNING) -> Generator[Frame, None, None]:
        try:
            for number in count():
                delivered, image = self.capture.read()
                if not delivered:
                    raise InputError(f"{self.label} stopped after {number} frames")
                if number == 0:
                    origin = time.monotonic()
                if start.reached(number, now := time.monotonic() - origin):
                    yield Frame(as_rgb(image, bgr=True), now if number else 0, number)
        finally:
            self.capture.release()

    def ahead(self, start: Moment) -> Generator[Frame, None, None]:
        return freshest(self.frames(start))


def freshest(frames: Iterator[Frame]) -> Generator[Frame, None, None]:
    """The first frame, and after it each that is taken before its successor is due."""
    if (first := next(frames, None)) is None:
        return
    origin, changed, stopped = time.monotonic() - first.time, threading.Condition(), False
    waiting: list[Frame | Exception | None] = []

    def offer(item: Frame | Exception | None, patience: float | None) -> None:
        with changed:
            changed.wait_for(lambda: stopped or not waiting, patience)
            waiting[:] = [item]
            changed.notify_all()

    def read() -> None:
        try:
            for frame in frames:
                offer(frame, origin + frame.time - time.monotonic())
                if stopped:
                    break
            offer(None, None)
        except Exception as error:
            offer(error, None)

    reader = threading.Thread(target=read, daemon=True)
    reader.start()
    item: Frame | Exception | None = first
    try:
        while isinstance(item, Frame):
            yield item
            with changed:
                changed.wait_for(lambda: waiting)
                item = waiting.pop()
                changed.notify_all()
        if item:
            raise item
    finally:
        with changed:
            stopped = True
            changed.notify_all()
        reader.join(1)
