"""Short runs of the shipped configs, and what they leave behind."""

import csv

import torch

from followspot.presets.preset import CONF

PAIRS = "--data.pairs_per_epoch 4 --data.batch_size 2"
DOMAINS = "--data.steps_per_epoch 2 --data.val_frames 2"
OFFLINE, NO_VALIDATION = "--model.pretrained false", "--trainer.limit_val_batches 0"
OWN = '--data.sources [{"format":"own","path":"own"}]'
WITNESS = "--trainer.callbacks+=tests.followspot.training.ranks.Witness"
SHORT_RUNS = {
    **{f"asrf/{name}": f"{PAIRS} {NO_VALIDATION}" for name in ("baseline", "srfb", "msrf")},
    "asrf/full": PAIRS,
    "asrf/small": f"{PAIRS} {NO_VALIDATION}",
    "asrf/guided": f"{PAIRS} {OFFLINE}",
    "asrf/addon": f"{PAIRS} --model.initial_weights siamfc --data.val_frames 2",
    "asrf/lite": f"{PAIRS} {OFFLINE}",
    **{
        f"asrf/lite-{name}": f"{PAIRS} {OFFLINE} {NO_VALIDATION}"
        for name in ("baseline", "srfb", "msrf")
    },
    "asrf/lite-recall": f"{PAIRS} --model.initial_weights asrf-lite",
    "asrf/lite-field": f"{PAIRS} --model.initial_weights asrf-lite",
    "asrf/lite-distil": PAIRS,
    **{
        f"asrf/{name}": f"{PAIRS} --model.initial_weights hybrid" for name in ("slim", "slim-early")
    },
    "asrf/slim-ablation": f"{PAIRS} --model.srfb true --model.msrf true",
    "asrf/precise-detail": f"{PAIRS} --model.initial_weights precise",
    "asrf/precise": f"{PAIRS} {OFFLINE}",
    "asrf/finetune": f"{PAIRS} {OWN} --data.val_share 0.4",
    "asrf/finetune-precise": f"{PAIRS} {OWN} --data.val_share 0.4",
    "dfcnet/distil": f"{PAIRS} {OFFLINE}",
    "dfcnet/mdnet": f'{DOMAINS} {NO_VALIDATION} --data.sources [{{"format":"vot","path":"vot"}}]',
    "dfcnet/mdnet-shipped": f"{DOMAINS} --model.initial_weights mdnet",
    "dfcnet/mdnet-features": f"{PAIRS} --model.initial_weights mdnet",
    "dfcnet/lite-features": PAIRS,
    "dfcnet/lite": f"{DOMAINS} --model.initial_weights dfcnet-lite --trainer.limit_val_batches 1",
}


def short_run(data_root, folder, config, options="", verb="fit", logger="csv"):
    log = f"{{class_path: CSVLogger, init_args: {{save_dir: {folder}, name: log, version: 0}}}}"
    return [
        *(verb, "--config", CONF / f"{config}.yaml", "--data.root", data_root),
        *("--trainer.default_root_dir", folder / "run", "--trainer.max_epochs", 1),
        *("--trainer.check_val_every_n_epoch", 1, "--trainer.log_every_n_steps", 1),
        *("--trainer.precision", 32, "--trainer.accelerator", "cpu", "--data.num_workers", 0),
        *(("--trainer.logger", log) if logger == "csv" else ()),
        *f"{SHORT_RUNS[config]} {options}".split(),
    ]


def logged(folder, key):
    with (folder / "log/version_0/metrics.csv").open() as file:
        return [float(row[key]) for row in csv.DictReader(file) if row.get(key)]


def witnessed(folder, rank=0):
    return torch.load(folder / f"run/rank{rank}.pt")
