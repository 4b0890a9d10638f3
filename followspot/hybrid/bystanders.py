"""The objects that look like the target, but were seen at the same time as it."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from followspot.hybrid.candidates import Candidate
from followspot.motion.path import Path

MOST_BYSTANDERS = 48
MOST_MISSES, MEMORY = 4, 20  # one is forgotten after this many views and frames without it
LOOK_WEIGHT = 15.0  # the surprise that a whole unit of resemblance makes up for
CLOSE, TOUCHING = 1.5, 0.45  # sides of the target
SAME_PLACE = 0.3  # of a box's width and height
USUAL_CHANGE = 1.5  # of an object's evidence
TOO_GOOD_COST = 1.5  # for each unit by which a candidate's evidence rose more than that
WORST_FIT = 0.55 * LOOK_WEIGHT - 4


def fit(path: Path, resemblance: float, candidate: Candidate, time: int) -> float:
    """The log-likelihood, but for a constant, that a candidate is a known object."""
    return LOOK_WEIGHT * resemblance - path.surprise(candidate.place, time)


@dataclass(slots=True, eq=False)
class Bystander:
    path: Path
    description: np.ndarray | None  # None if only its box is known
    evidence: float
    certain: bool = True  # it was seen while the target surely was somewhere else
    placed: int = -1  # the last frame for which someone else told where it is
    misses: int = 0  # views in a row that should have shown it

    def fit(self, candidate: Candidate, time: int) -> float:
        resemblance = candidate.resemblance
        if self.description is not None:
            resemblance = float(self.description @ candidate.description)
        if self.placed == time:
            return (
                fit(self.path, resemblance, candidate, time)
                if self._is_at(candidate)
                else -math.inf
            )
        too_good = max(candidate.evidence - self.evidence - USUAL_CHANGE, 0)
        return fit(self.path, resemblance, candidate, time) - TOO_GOOD_COST * too_good

    def _is_at(self, candidate: Candidate) -> bool:
        (_, _, w, h), miss = candidate.box.tolist(), candidate.place - self.path.place
        return abs(miss.real) < SAME_PLACE * w and abs(miss.imag) < SAME_PLACE * h


class Claim(NamedTuple):
    bystander: Bystander
    fit: float


@dataclass
class Bystanders:
    members: list[Bystander] = field(default_factory=list)

    def claims(self, candidates: list[Candidate], time: int) -> dict[Candidate, Claim]:
        """Each bystander's own candidate, and how well it fits. The best fits choose first."""
        pairs = []
        for member in self.members:
            place, reach = member.path.predict(time), 4 * member.path.spread(time)
            for candidate in candidates:
                if abs(candidate.place - place) < reach:
                    pairs.append((member.fit(candidate, time), candidate, member))
        claimed: dict[Candidate, Claim] = {}
        served: set[Bystander] = set()
        for value, candidate, member in sorted(pairs, key=lambda pair: -pair[0]):
            if value > WORST_FIT and candidate not in claimed and member not in served:
                claimed[candidate] = Claim(member, value)
                served.add(member)
        return claimed

    def follow(self, candidates: list[Candidate], time: int, sure: bool) -> list[Candidate]:
        """Moves bystanders to candidates that are not the target, and gives those left over.

        Their looks are renewed only when it is `sure` that none of them is the target.
        """
        claimed = self.claims(candidates, time)
        for candidate, (member, _) in claimed.items():
            member.path.extend(candidate.place, candidate.side, time)
            member.misses = 0
            if sure or member.description is None:
                member.description, member.evidence = candidate.description, candidate.evidence
            member.certain |= sure
        return [candidate for candidate in candidates if candidate not in claimed]

    def add(self, candidate: Candidate, time: int, certain: bool) -> None:
        path = Path(candidate.place, candidate.side, time)
        self._admit(Bystander(path, candidate.description, candidate.evidence, certain))

    def place(self, place: complex, side: float, time: int) -> None:
        """Someone else knows that another object was here in the frame before `time`."""
        near = (m for m in self.near(place, side / 5, time - 1) if m.placed < time)
        if (member := next(near, None)) is None:
            self._admit(member := Bystander(Path(place, side, time - 1), None, 0))
        member.path.extend(place, side, time - 1)
        member.placed, member.misses = time, 0

    def _admit(self, member: Bystander) -> None:
        if len(self.members) == MOST_BYSTANDERS:
            self.members.remove(min(self.members, key=lambda other: other.evidence))
        self.members.append(member)

    def forget_missing(self, was_viewed: Callable[[complex], bool], time: int) -> None:
        self.members = [m for m in self.members if m.description is not None or m.placed == time]
        for member in self.members:
            if member.path.time < time and was_viewed(member.path.predict(time)):
                member.misses += 1
        self.members = [
            m for m in self.members if m.misses < MOST_MISSES or time - m.path.time < MEMORY
        ]

    def rivals(self, candidate: Candidate) -> int:
        """How many look about as much like the target as this candidate does, or more."""
        return sum(
            m.certain and m.evidence > candidate.evidence - USUAL_CHANGE for m in self.members
        )

    def crowd(self, path: Path, time: int) -> bool:
        """Whether a look-alike was just seen so near this object that flow could swap them."""
        near = self.near(path.place, CLOSE * path.side, time)
        return any(m.evidence > 0 and time - m.path.time < MEMORY / 2 for m in near)

    def overlap(self, path: Path, time: int) -> bool:
        """Whether another target is so near this object that its box holds some of both."""
        return any(m.placed == time for m in self.near(path.place, TOUCHING * path.side, time))

    def places(self, time: int) -> list[complex]:
        """Of those that were seen lately."""
        return [m.path.predict(time) for m in self.members if time - m.path.time < MEMORY]

    def near(self, place: complex, reach: float, time: int) -> list[Bystander]:
        return [m for m in self.members if abs(m.path.predict(time) - place) < reach]
