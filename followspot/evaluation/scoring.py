"""The arithmetic of a protocol, for the command line and the torchmetrics alike."""

from dataclasses import dataclass

from followspot.datasets.benchmark import Benchmark
from followspot.datasets.sequence import Sequence
from followspot.evaluation import one_pass, reset
from followspot.evaluation.run import Run
from followspot.evaluation.tallies import Scores, Tally


@dataclass(frozen=True)
class Scoring:
    protocol: str
    year: int | None = None

    @classmethod
    def of(cls, benchmark: Benchmark, protocol: str | None = None) -> "Scoring":
        """By default, the benchmark's own protocol."""
        own = "vot" if benchmark.sequences[0].kind == "vot" else "ope"
        return cls(protocol or own, benchmark.year)

    @property
    def restarts(self) -> bool:
        return self.protocol != "ope"

    @property
    def sizes(self) -> dict[str, int]:
        return reset.SIZES if self.restarts else one_pass.SIZES

    def tally(self, runs: list[Run], sequence: Sequence) -> Tally:
        return reset.tally(runs, sequence) if self.restarts else one_pass.tally(runs, sequence)

    def scores(self, total: Tally) -> Scores:
        return reset.scores(total, self.year) if self.restarts else one_pass.scores(total)
