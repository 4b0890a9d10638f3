"""What the page may ask for."""

from typing import Any

from followspot.annotate.session import Session, Work
from followspot.boxes import checked_box
from followspot.errors import InputError
from followspot.tracks.cues import Cues
from followspot.tracks.rows import rounded


def perform(session: Session, request: Any) -> None:
    """`request` has an `action`, the `frame` that the user is at, and what the action needs."""
    match request:
        case {"frame": int(frame)} if frame in session.reel.numbers:
            pass
        case _:
            raise InputError("the request names no frame of the video")
    match request:
        case {"action": "undo"}:
            session.undo(frame)
        case {"action": "redo"}:
            session.redo(frame)
        case {"action": "tracker", "name": str(name)} if name in session.trackers:
            session.group_of(name)  # if it cannot be loaded, nothing changes
            session.edit(lambda work: Work(work.cues, name), frame)
        case _:
            session.edit(
                lambda work: Work(_changed(work.cues, request, session.reel.size), work.tracker),
                frame,
            )


def _changed(cues: Cues, request: dict[str, Any], size: tuple[int, int]) -> Cues:
    frame, target = request["frame"], request.get("target")
    if target is None and request.get("action") == "box":
        target = cues.next_target
    elif type(target) is not int or target not in cues.marks:
        raise InputError("that target is gone: choose another")
    match request:
        case {"action": "box", "box": list(values)}:
            return cues.marking(
                target, frame, checked_box(rounded(checked_box(values, *size)), *size)
            )
        case {"action": "end"}:
            if not any(box for number, box in cues.marks[target].items() if number != frame):
                raise InputError("this is the target's only box: end it in another frame")
            return cues.marking(target, frame, None)
        case {"action": "unmark"}:
            return cues.unmarking(target, frame)
        case {"action": "name", "name": str(name)}:
            return cues.naming(target, name)
        case {"action": "delete"}:
            return cues.without(target)
    raise InputError("the request is not one that the page makes")
