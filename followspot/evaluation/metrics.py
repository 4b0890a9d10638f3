"""The scores as torchmetrics: `update` takes one sequence's runs, and states sum over devices."""

import torch
from torch import Tensor
from torchmetrics import Metric

from followspot.datasets.sequence import Sequence
from followspot.evaluation.run import Run
from followspot.evaluation.scoring import Scoring
from followspot.evaluation.tallies import Tally


class TrackingScores(Metric):
    """`compute` gives the keys of summary.json that the protocol has."""

    full_state_update = False

    def __init__(self, protocol: str = "ope", year: int | None = None) -> None:
        super().__init__()
        self.scoring = Scoring(protocol, year)
        for name, size in self.scoring.sizes.items():
            self.add_state(name, torch.zeros(size), "sum")

    def update(self, runs: list[Run], sequence: Sequence, tally: Tally | None = None) -> None:
        """`tally` is these runs', if the caller has made it already."""
        for name, value in (tally or self.scoring.tally(runs, sequence)).items():
            state = getattr(self, name)
            state += torch.from_numpy(value).to(state)

    def compute(self) -> dict[str, Tensor]:
        total = {name: getattr(self, name).cpu().double().numpy() for name in self.scoring.sizes}
        return {name: torch.tensor(value) for name, value in self.scoring.scores(total).items()}
