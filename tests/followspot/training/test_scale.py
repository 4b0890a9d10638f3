"""Two CPU processes under DDP, and a run that is killed."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
import torch

from followspot.networks.weights_file import SHIPPED
from tests.followspot.training.test_fit import command, logged  # noqa: F401

WITNESS = "--trainer.callbacks+=tests.followspot.training.ranks.Witness"
TWO = f"--trainer.strategy ddp --trainer.devices 2 {WITNESS}"


@pytest.fixture(autouse=True)
def importable_tests(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[3]))
    monkeypatch.setenv("OMP_NUM_THREADS", "1")


def witnessed(folder, ranks=2):
    return [torch.load(folder / f"run/rank{rank}.pt") for rank in range(ranks)]


def test_ranks_draw_different_pairs_and_score_as_one_process(python, cli, command, tmp_path):  # noqa: F811
    start = f"--model.initial_weights {SHIPPED / 'asrf-lite.safetensors'}"
    options = f"{TWO} {start} --trainer.max_epochs 2 --model.learning_rate 1e-4"
    python("-m", "followspot", *command("asrf/lite", options, logger="wandb"))
    crops = [crop for rank in witnessed(tmp_path) for b in rank["batches"] for crop in b["search"]]
    assert len({crop.numpy().tobytes() for crop in crops}) == len(crops) == 8
    (run,) = tmp_path.glob("run/wandb/offline-run-*")
    table = json.loads(max(run.glob("files/media/table/val/*")).read_text())
    assert len(table["data"]) == 3  # an odd number, so that a repeated video would show

    two = json.loads((tmp_path / "run/metrics.json").read_text())
    last = f"{start} --ckpt_path {tmp_path / 'run/checkpoints/last.ckpt'}"
    cli(*command("asrf/lite", last, "validate"))
    assert two["val/ao"] > 0.3
    for key in ("val/ao", "val/success_auc", "val/precision"):
        assert logged(tmp_path, key) == pytest.approx([two[key]], abs=1e-3)


def test_mdnet_trains_each_ranks_own_head(python, command, tmp_path):  # noqa: F811
    python(
        "-m", "followspot", *command("dfcnet/mdnet-shipped", f"{TWO} --trainer.limit_val_batches 0")
    )
    first, second = witnessed(tmp_path)
    torch.testing.assert_close(first["state"], second["state"], rtol=0, atol=0)
    heads = first["state"]["fc6"]
    drawn = {batch["domain"] for rank in (first, second) for batch in rank["batches"]}
    untouched = heads.median(0).values
    assert len(drawn) == 2
    assert {n for n, head in enumerate(heads) if not torch.equal(head, untouched)} == drawn


def test_a_killed_fit_resumes_its_pairs_schedule_and_wandb_run(python, cli, command, tmp_path):  # noqa: F811
    options = f"--trainer.max_epochs 3 --trainer.limit_val_batches 0 {WITNESS}"
    cli(*command("asrf/lite", f"{options} --trainer.default_root_dir {tmp_path / 'whole/run'}"))
    killed = command("asrf/lite", f"{options} --trainer.callbacks.kill_at=3", logger="wandb")
    assert subprocess.run([sys.executable, "-m", "followspot", *map(str, killed)]).returncode == -9
    last = tmp_path / "run/checkpoints/last.ckpt"
    python(
        "-m", "followspot", *command("asrf/lite", f"{options} --ckpt_path {last}", logger="wandb")
    )
    (whole,), (resumed,) = witnessed(tmp_path / "whole", 1), witnessed(tmp_path, 1)
    torch.testing.assert_close(resumed["batches"], whole["batches"][2:])
    ids = [path.name.split("-")[-1] for path in tmp_path.glob("run/wandb/offline-run-*")]
    assert len(ids) == 2 and ids[0] == ids[1]
