"""A run that is stopped, resumed or moved loses nothing and repeats nothing."""

import json
import subprocess
import sys

import pytest
import torch

from followspot.networks.layers import MobileBackbone
from tests.followspot.training.runs import NO_VALIDATION, WITNESS, witnessed


def contents(folder):
    names = ("weights.safetensors", "metrics.json", "checkpoints/best.ckpt")
    return [(folder / name).read_bytes() for name in names]


def test_a_run_is_never_overwritten_but_resumes(cli, command, tmp_path):
    cli(*command("asrf/lite"))
    assert "earlier run" in cli.fails(*command("asrf/lite"))
    last = tmp_path / "run/checkpoints/last.ckpt"
    checkpoint = torch.load(last) | {"hyper_parameters": {"_class_path": "this.Zen"}}
    torch.save(checkpoint, last)
    cli(*command("asrf/lite", f"--ckpt_path {last} --trainer.max_epochs 2"))
    assert torch.load(last)["global_step"] == 4 and "this" not in sys.modules


@pytest.mark.parametrize(
    ("signal", "during", "steps_done", "workers"),
    [("SIGTERM", 4, 5, 1), ("SIGINT", 2, 4, 0)],
    ids=["in an epoch", "Ctrl-C on an epoch's last batch"],
)
def test_a_stopped_fit_saves_and_ends_as_if_it_had_not_stopped(
    cli, command, tmp_path, signal, during, steps_done, workers
):
    options = f"--data.pairs_per_epoch 6 --trainer.max_epochs 3 {NO_VALIDATION} {WITNESS}"
    cli(*command("asrf/lite", f"{options} --trainer.default_root_dir {tmp_path / 'whole/run'}"))
    options += f" --data.num_workers {workers}"
    stop = f"--trainer.callbacks.kill_at={during} --trainer.callbacks.kill_with={signal}"
    with pytest.raises(SystemExit) as stopped:
        cli(*command("asrf/lite", f"{options} {stop}"))
    assert stopped.value.code == {"SIGTERM": 143, "SIGINT": 130}[signal]
    assert not (tmp_path / "run/weights.safetensors").exists()
    cli(*command("asrf/lite", f"{options} --ckpt_path {tmp_path / 'run/checkpoints/last.ckpt'}"))
    whole, resumed = witnessed(tmp_path / "whole"), witnessed(tmp_path)
    torch.testing.assert_close(resumed["batches"], whole["batches"][steps_done:])
    torch.testing.assert_close(resumed["state"], whole["state"])


def test_a_killed_fit_resumes_its_pairs_schedule_and_wandb_run(python, cli, command, tmp_path):
    options = f"--trainer.max_epochs 3 {NO_VALIDATION} {WITNESS}"
    cli(*command("asrf/lite", f"{options} --trainer.default_root_dir {tmp_path / 'whole/run'}"))
    killed = command("asrf/lite", f"{options} --trainer.callbacks.kill_at=3", logger="wandb")
    assert subprocess.run([sys.executable, "-m", "followspot", *map(str, killed)]).returncode == -9
    options += f" --ckpt_path {tmp_path / 'run/checkpoints/last.ckpt'} --data.num_workers 1"
    python("-m", "followspot", *command("asrf/lite", options, logger="wandb"))
    whole, resumed = witnessed(tmp_path / "whole"), witnessed(tmp_path)
    torch.testing.assert_close(resumed["batches"], whole["batches"][2:])
    ids = [path.name.split("-")[-1] for path in tmp_path.glob("run/wandb/offline-run-*")]
    assert len(ids) == 2 and ids[0] == ids[1]


def test_resuming_a_finished_run_changes_and_downloads_nothing(cli, command, tmp_path, monkeypatch):
    downloads = []
    monkeypatch.setattr(MobileBackbone, "load_pretrained", lambda self: downloads.append(self))
    cli(*command("asrf/lite", "--model.pretrained true"))
    before, last = contents(tmp_path / "run"), tmp_path / "run/checkpoints/last.ckpt"
    cli(*command("asrf/lite", f"--model.pretrained true --ckpt_path {last}"))
    assert contents(tmp_path / "run") == before and len(downloads) == 1
    assert {"train/loss", "val/success_auc"} <= set(json.loads(before[1]))


def test_a_run_keeps_its_best_epoch_wherever_it_goes_on(cli, command, tmp_path):
    def go_on(source, folder, epochs):
        place = (
            f"--ckpt_path {source / 'checkpoints/last.ckpt'} --trainer.default_root_dir {folder}"
        )
        return command("asrf/lite-recall", f"{place} --trainer.max_epochs {epochs}")

    cli(*command("asrf/lite-recall"))
    moved, weights, _, best = tmp_path / "moved", *contents(tmp_path / "run")
    (tmp_path / "run").rename(moved)
    damaged = torch.load(moved / "checkpoints/last.ckpt")  # so that later epochs are worse
    damaged["state_dict"]["network.box_head.1.bias"] += 3
    torch.save(damaged, moved / "checkpoints/last.ckpt")
    for folder, epochs in ((moved, 2), (tmp_path / "new", 3)):
        cli(*go_on(moved, folder, epochs))
        assert contents(folder)[::2] == [weights, best]
        assert torch.load(folder / "checkpoints/last.ckpt")["global_step"] == 2 * epochs
    assert "earlier run" in cli.fails(*go_on(moved, tmp_path / "new", 4))
