"""Calls into other toolkits, for toolkits.py. Each prints its headline score last."""

import sys
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

UNKNOWN_SIZE = 100_000, 100_000  # there are no frames


def vot(sequences: str, results: str) -> float:
    """Accuracy, failures and EAO, through the functions behind its analyses."""
    from vot.analysis import supervised
    from vot.region.io import read_trajectory

    pieces, finished = [], []
    for name in Path(sequences, "list.txt").read_text().split():
        truth = read_trajectory(f"{sequences}/{name}/groundtruth.txt")
        sequence = SimpleNamespace(groundtruth=truth.copy, size=UNKNOWN_SIZE)
        for path in Path(results, "baseline", name).glob("*_0*.txt"):
            run = read_trajectory(str(path))
            supervised.compute_accuracy(run, sequence)
            overlaps = supervised.calculate_overlaps(run, truth, UNKNOWN_SIZE)
            failures, starts = supervised.locate_failures_inits(run)
            for start, end in zip(starts, [*failures, None], strict=False):
                pieces.append(overlaps[start:end])
                finished.append(end is None)
    return supervised.compute_eao_curve(pieces, [1] * len(pieces), finished)[108:372].mean()


def pysot(sequences: str, results: str, checkout: str) -> float:
    sys.path.insert(0, checkout)
    from toolkit.datasets.dataset import Dataset
    from toolkit.datasets.vot import VOTVideo
    from toolkit.evaluation import AccuracyRobustnessBenchmark, EAOBenchmark

    dataset = Dataset("VOT2016", sequences)  # it has no VOT2015, whose interval is the same
    dataset.videos, tracker = {}, Path(results)
    for name in Path(sequences, "list.txt").read_text().split():
        video = dataset.videos[name] = VOTVideo.__new__(VOTVideo)  # its constructor needs frames
        video.name, video.pred_trajs, (video.width, video.height) = name, {}, UNKNOWN_SIZE
        video.gt_traj = np.loadtxt(f"{sequences}/{name}/groundtruth.txt", delimiter=",").tolist()
        video.tags = {"all": [1] * len(video.gt_traj)}
    dataset.tracker_path = str(tracker.parent)
    AccuracyRobustnessBenchmark(dataset).eval(tracker.name)
    return EAOBenchmark(dataset).eval(tracker.name)[tracker.name]["all"]


def got10k(root: str, preset: str, out: str) -> float:
    sys.path.insert(0, str(Path(__file__).parents[1]))
    from got10k.datasets import OTB
    from got10k.experiments import ExperimentOTB

    from followspot.adapters import Got10kTracker

    # It would download the videos that the folder lacks.
    vars(OTB)["_OTB__version_dict"][2015] = sorted(path.name for path in Path(root).glob("*/"))
    tracker, experiment = Got10kTracker(preset), ExperimentOTB(root, 2015, out, out)
    experiment.run(tracker)
    return experiment.report([tracker.name])[tracker.name]["overall"]["success_score"]


if __name__ == "__main__":
    drivers: dict[str, Any] = {"vot": vot, "pysot": pysot, "got10k": got10k}
    print(f"{drivers[sys.argv[1]](*sys.argv[2:]):.4f}")
