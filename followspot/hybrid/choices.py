"""Which candidate is the target, given where it was, how it looks, and who else is about."""

from typing import NamedTuple

from followspot.hybrid.bystanders import Bystanders, fit
from followspot.hybrid.candidates import Candidate
from followspot.hybrid.trust import PLAUSIBLE, State, Trust
from followspot.motion.path import Path

TAKEOVER = 2.0  # the margin by which another candidate must beat the one that the box is on
SUSPECT_COST = 2.5  # the margin lost by what is probably, but not certainly, a bystander
LEAST_LIKENESS = 0.05


class Expectation(NamedTuple):
    """Where the box should be in this frame."""

    path: Path
    place: complex
    carried: bool  # flow put it there, and not a prediction
    time: int


class Choice(NamedTuple):
    candidate: Candidate | None = None
    margin: float = -6.0  # a logit that it is the target
    stays: bool = False  # it is where the box was

    def holds(self, trust: Trust) -> bool:
        """Whether it carries an unbroken path on."""
        plausible = self.candidate is not None and self.candidate.evidence > PLAUSIBLE
        return trust.is_unbroken and self.stays and plausible


def open_choices(
    candidates: list[Candidate], expected: Expectation, bystanders: Bystanders, trust: Trust
) -> list[Choice]:
    """The candidates that no certain bystander fits better than the target does."""
    path, place, carried, time = expected
    own_path = Path(place, path.side, time) if carried else path
    claims, choices = bystanders.claims(candidates, time), []
    for each in candidates:
        claim, cost = claims.get(each), 0.0
        if claim and claim.fit >= fit(own_path, each.resemblance, each, time):
            if claim.bystander.certain:
                continue
            cost = SUSPECT_COST
        stays = path.is_step(each.place - place)
        margin = trust.margin(each, stays, carried, bystanders.rivals(each), time)
        choices.append(Choice(each, margin - cost, stays))
    return choices


def best_of(choices: list[Choice], trust: Trust, rerank: bool) -> Choice:
    """While the target is followed, nearness decides. In doubt, a better margin can."""

    def merit(choice: Choice) -> float:
        assert choice.candidate
        weight = max(choice.candidate.likeness, LEAST_LIKENESS) if rerank else 1
        return weight * choice.candidate.merit

    nearest = max(choices, key=merit, default=Choice())
    if trust.state is State.FOLLOWING and nearest.margin >= 0:
        return nearest
    strongest = max(choices, key=lambda choice: choice.margin, default=nearest)
    lead = TAKEOVER if nearest.holds(trust) else 0
    return strongest if strongest.margin > nearest.margin + lead else nearest
