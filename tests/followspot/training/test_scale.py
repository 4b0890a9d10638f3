"""Two CPU processes under DDP."""

import json
import subprocess
import sys

import pytest
import torch

from followspot.networks.weights_file import SHIPPED
from tests.followspot.training.runs import NO_VALIDATION, WITNESS, logged, witnessed

TWO = f"--trainer.strategy ddp --trainer.devices 2 {WITNESS}"


def both(folder):
    return [witnessed(folder, rank) for rank in (0, 1)]


def test_ranks_draw_different_pairs_and_score_as_one_process(python, cli, command, tmp_path):
    start = f"--model.initial_weights {SHIPPED / 'asrf-lite.safetensors'}"
    options = f"{TWO} {start} --trainer.max_epochs 2 --model.learning_rate 1e-4"
    python("-m", "followspot", *command("asrf/lite", options, logger="wandb"))
    crops = [crop for rank in both(tmp_path) for b in rank["batches"] for crop in b["search"]]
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


def test_mdnet_trains_each_ranks_own_head(python, command, tmp_path):
    python("-m", "followspot", *command("dfcnet/mdnet-shipped", f"{TWO} {NO_VALIDATION}"))
    first, second = both(tmp_path)
    torch.testing.assert_close(first["state"], second["state"], rtol=0, atol=0)
    heads = first["state"]["fc6"]
    drawn = {batch["domain"] for rank in (first, second) for batch in rank["batches"]}
    untouched = heads.median(0).values
    assert len(drawn) == 2
    assert {n for n, head in enumerate(heads) if not torch.equal(head, untouched)} == drawn


def test_all_ranks_stop_and_resume_even_with_fewer_videos_than_ranks(python, command, tmp_path):
    options = f"{TWO} --data.pairs_per_epoch 12 --data.validation null --data.val_videos 1"
    stop = "--trainer.callbacks.kill_at=0 --trainer.callbacks.kill_with=SIGTERM"
    stopped = map(str, command("asrf/lite", f"{options} {stop}"))
    assert subprocess.run([sys.executable, "-m", "followspot", *stopped]).returncode == 143
    last = tmp_path / "run/checkpoints/last.ckpt"
    python("-m", "followspot", *command("asrf/lite", f"{options} --ckpt_path {last}"))
    assert [len(rank["batches"]) for rank in both(tmp_path)] == [2, 2]
    assert len(logged(tmp_path, "val/success_auc")) == 1
