"""The table that ends fine-tuning: the held-out frames, with the old weights and the new."""

from pathlib import Path

import numpy as np

from followspot.datasets.sequence import Sequence
from followspot.evaluation.protocols import one_pass
from followspot.evaluation.scoring import Scoring
from followspot.presets.loading import load


def before_and_after(preset: str, old: Path | None, new: Path, sequences: list[Sequence]) -> str:
    if not sequences:
        return "No frames were held out, so the new weights are unchecked."
    before, after = (_success(preset, weights, sequences) for weights in (old, new))
    rows = [
        *zip([s.name for s in sequences], map(len, sequences), before, after, strict=True),
        ("mean", sum(map(len, sequences)), before.mean(), after.mean()),
    ]
    width = max(len("video"), *(len(sequence.name) for sequence in sequences))
    lines = [
        f"Success AUC of {preset} on frames that were not trained on:",
        f"{'video':{width}}  frames  before   after  change",
    ]
    for name, frames, first, second in rows:
        lines.append(
            f"{name:{width}}  {frames:6}  {first:6.3f}  {second:6.3f}  {second - first:+.3f}"
        )
    if after.mean() <= before.mean():
        lines.append("The new weights are no better on these frames.")
    return "\n".join(lines)


def _success(preset: str, weights: Path | None, sequences: list[Sequence]) -> np.ndarray:
    tracker, scoring = load(preset, weights=weights and str(weights)), Scoring("ope")
    tallies = (scoring.tally([one_pass(tracker, sequence)], sequence) for sequence in sequences)
    return np.array([scoring.scores(tally)["success_auc"] for tally in tallies])
