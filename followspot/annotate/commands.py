"""Opening the page: to annotate a video, or to ask for a first box."""

import os
import sys
import webbrowser
from collections.abc import Generator
from contextlib import ExitStack, closing, suppress
from functools import cache
from pathlib import Path
from threading import Thread
from typing import Any

from followspot.annotate.server import Site
from followspot.annotate.session import Session, Work
from followspot.annotate.store import Store
from followspot.errors import InputError
from followspot.footage.opening import open_footage
from followspot.footage.source import BEGINNING, DEFAULT_RATE, Footage, Frame, Moment
from followspot.jobs.replay import Place
from followspot.jobs.span import require_seeking
from followspot.outputs.claims import check_outputs
from followspot.presets.loading import files_of, load_group
from followspot.presets.preset import DEFAULT
from followspot.tracking.group import Group
from followspot.tracks.cues import FIRST, Cues
from followspot.tracks.tracks import Tracks

OFFERED = (DEFAULT, "precise")  # the presets that know when they are lost
MACHINE_OPTIONS = ("device", "threads")


def annotate(
    video: Place,
    out: Place | None = None,
    *,
    boxes: Place | None = None,
    fps: float | None = None,
    tracker: Place | None = None,
    port: int = 0,
    browser: bool = True,
    **options: Any,
) -> Tracks:
    """What `followspot annotate` does. It returns after Done or Ctrl-C, with all work saved."""
    with open_session(video, out, boxes, fps, tracker, options) as session:
        site = Site(session, picking=False)
        with suppress(KeyboardInterrupt):
            _show(site, port, browser, "Press Done there, or Ctrl-C here, to stop.")
    if session.store and session.work.cues.marks:
        print(f"Saved {session.store.out}, and the boxes that you gave in {session.store.given}")
    return session.tracks


def open_session(
    video: Place,
    out: Place | None,
    boxes: Place | None,
    fps: float | None,
    tracker: Place | None,
    options: dict[str, Any],
) -> Session:
    """`options` are for the first tracker. The others take only those about the machine."""
    footage = open_footage(str(video), fps)
    require_seeking(footage, "annotate")
    source = Path(os.path.normpath(Path(video).absolute()))
    table = Path(out or source.with_name(f"{source.stem}-boxes.csv"))
    if str(table) == "-" or (table.exists() and not table.is_file()):
        raise InputError(f"cannot save to {table}: name a file")
    given = Path(boxes or table.with_suffix(".given.csv"))
    inputs = [*footage.files(), *files_of(str(tracker or DEFAULT), options.get("weights"))]
    check_outputs([table, given], inputs)
    with ExitStack() as on_failure:
        store = on_failure.enter_context(closing(Store(table, given)))
        first = str(tracker or (store.tracker if store.tracker in OFFERED else DEFAULT))

        @cache
        def group_of(name: str) -> Group:
            shared = {key: options[key] for key in MACHINE_OPTIONS if key in options}
            return load_group(name, **(options if name == first else shared))

        group_of(first)
        cues, kept = store.load(footage, fps)
        trackers = list(dict.fromkeys([*OFFERED, first]))
        session = Session(footage, Work(cues, first), kept, trackers, group_of, store)
        on_failure.pop_all()
    return session


def pick(frame: Frame, port: int, browser: bool) -> Cues:
    """The boxes that the user drags on this frame."""
    with Session(_Still(frame), Work(Cues(), DEFAULT), {}, [], load_group) as session:
        _show(
            Site(session, picking=True), port, browser, "Drag a box there, or give --box X,Y,W,H."
        )
    cues = session.work.cues
    return Cues({target: {FIRST: own[0]} for target, own in cues.marks.items()}, cues.names)


def _show(site: Site, port: int, browser: bool, advice: str) -> None:
    with site.serving(port) as (address, port):
        print(f"Open {address}\n{advice}", file=sys.stderr)
        if sys.platform == "linux" and not (os.getenv("DISPLAY") or os.getenv("WAYLAND_DISPLAY")):
            tunnel = f"ssh -L {port}:127.0.0.1:{port} THIS-MACHINE"
            print(f"From another machine, first run: {tunnel}", file=sys.stderr)
        elif browser:  # the call can last as long as the browser does
            Thread(target=webbrowser.open, args=[address], daemon=True).start()
        while not site.finished.wait(0.5):  # on Windows, Ctrl-C cannot end a wait
            pass


class _Still(Footage):
    """One frame, of any source."""

    def __init__(self, frame: Frame) -> None:
        super().__init__(f"frame {frame.number}", DEFAULT_RATE)
        self.frame = Frame(frame.image, 0.0, 0)

    @property
    def length(self) -> int:
        return 1

    def frames(self, start: Moment = BEGINNING) -> Generator[Frame, None, None]:
        yield self.frame

    def frame_at(self, number: int) -> Frame:
        self._require(number)
        return self.frame

    def time_of(self, number: int) -> float:
        return self.frame_at(number).time
