"""Taking a group of trackers through frames, in either direction."""

from collections import deque
from collections.abc import Iterable

from followspot.boxes import Box
from followspot.footage.source import Frame
from followspot.tracking.group import Group
from followspot.tracks.cues import Mark
from followspot.tracks.rows import Reason, Row, Rows


class Follower:
    """Starts and ends targets as their marks go by. `direction` is 1, or -1 for backwards."""

    def __init__(self, group: Group, marks: Iterable[Mark], direction: int = 1) -> None:
        self.group = Group(group.make, group.threads)  # the same network, with no targets yet
        self.waiting = deque(sorted(marks, key=lambda mark: direction * mark.frame))
        self.direction = direction
        self.rows: Rows = {}

    def step(self, frame: Frame, known: list[Box] | None = None) -> Rows:
        """`known` are the boxes of targets that are not ours."""
        due = self._due(frame.number)
        boxes = {target: box for target, box in due.items() if box}
        for target in self.rows.keys() & (due.keys() - boxes):
            self.group.remove(target)
            del self.rows[target]
        rows: Rows = {}
        if boxes or (self.rows and not frame.damaged):
            estimates = self.group.update(frame.picture, boxes, known)
            rows = {target: Row.tracked(estimate) for target, estimate in estimates.items()}
        if frame.damaged:
            rows = {
                target: Row.unseen(row.box, Reason.DAMAGED) for target, row in self.rows.items()
            }
        rows |= {target: Row.given(box) for target, box in boxes.items()}
        self.rows = dict(sorted(rows.items()))
        return dict(self.rows)

    def _due(self, number: int) -> dict[int, Box | None]:
        """A live source may have dropped a mark's own frame."""
        due = {}
        while self.waiting and self.direction * (number - self.waiting[0].frame) >= 0:
            _, target, box = self.waiting.popleft()
            due[target] = box
        return due
