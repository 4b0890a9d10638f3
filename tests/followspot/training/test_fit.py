"""Every config through the real command line, on miniature datasets."""

import csv
import json
import sys

import numpy as np
import pytest
import torch
import yaml

import followspot
from followspot.networks.weights_file import SHIPPED, WeightsFile
from followspot.presets.preset import CONF

PAIRS = "--data.pairs_per_epoch 4 --data.batch_size 2"
DOMAINS = "--data.steps_per_epoch 2 --data.val_frames 2"
OFFLINE, NO_VALIDATION = "--model.pretrained false", "--trainer.limit_val_batches 0"
SHORT_RUNS = {
    **{f"asrf/{name}": f"{PAIRS} {NO_VALIDATION}" for name in ("baseline", "srfb", "msrf")},
    "asrf/full": PAIRS,
    "asrf/small": f"{PAIRS} {NO_VALIDATION}",
    "asrf/shipped": f"{PAIRS} {NO_VALIDATION} --model.initial_weights asrf",
    "asrf/lite": f"{PAIRS} {OFFLINE}",
    **{
        f"asrf/lite-{name}": f"{PAIRS} {OFFLINE} {NO_VALIDATION}"
        for name in ("baseline", "srfb", "msrf")
    },
    "asrf/lite-recall": f"{PAIRS} --model.initial_weights asrf-lite",
    "asrf/finetune": f"{PAIRS} --data.sources [{{format:\town,path:\town}}]",
    "dfcnet/distil": f"{PAIRS} {OFFLINE}",
    "dfcnet/mdnet": f"{DOMAINS} {NO_VALIDATION} --data.sources [{{format:vot,path:vot}}]".replace(
        ":", ":\t"
    ),
    "dfcnet/mdnet-shipped": f"{DOMAINS} --model.initial_weights {SHIPPED / 'mdnet.safetensors'}",
    "dfcnet/lite-features": f"{PAIRS} --model.backbone_weights {SHIPPED / 'asrf-lite.safetensors'}",
    "dfcnet/lite": f"{DOMAINS} --model.initial_weights {SHIPPED / 'dfcnet-lite.safetensors'} "
    "--trainer.limit_val_batches 1",
}


@pytest.fixture
def command(data_root, tmp_path, monkeypatch):
    (tmp_path / "cwd").mkdir()
    monkeypatch.chdir(tmp_path / "cwd")

    def make(config, options="", verb="fit", logger="csv"):
        log = (
            f"{{class_path: CSVLogger, init_args: {{save_dir: {tmp_path}, name: log, version: 0}}}}"
        )
        return [
            *(verb, "--config", CONF / f"{config}.yaml", "--data.root", data_root),
            *("--trainer.default_root_dir", tmp_path / "run", "--trainer.max_epochs", 1),
            *("--trainer.check_val_every_n_epoch", 1, "--trainer.log_every_n_steps", 1),
            *("--trainer.precision", 32, "--trainer.accelerator", "cpu", "--data.num_workers", 0),
            *(("--trainer.logger", log) if logger == "csv" else ()),
            *filter(None, f"{SHORT_RUNS[config]} {options}".split(" ")),
        ]

    return make


def logged(tmp_path, key):
    with (tmp_path / "log/version_0/metrics.csv").open() as file:
        return [float(row[key]) for row in csv.DictReader(file) if row.get(key)]


def test_every_config_is_tested():
    paths = [*CONF.glob("asrf/*.yaml"), *CONF.glob("dfcnet/*.yaml")]
    assert {f"{path.parent.name}/{path.stem}" for path in paths} == set(SHORT_RUNS)


@pytest.mark.parametrize("config", SHORT_RUNS)
def test_a_config_trains_weights_that_load(cli, command, tmp_path, config):
    cli(*command(config))
    weights = tmp_path / "run/weights.safetensors"
    assert np.isfinite(logged(tmp_path, "train/loss")).tolist() == [True, True]
    trained_on = WeightsFile.open(weights).record["trained_on"]
    assert trained_on and "pedestrian1" not in trained_on
    for path in (weights, tmp_path / "run/checkpoints/last.ckpt"):
        assert isinstance(followspot.load(path, backend="torch"), followspot.Tracker)


@pytest.mark.parametrize(
    "names", ["baseline srfb msrf full", "lite-baseline lite-srfb lite-msrf lite"]
)
def test_an_ablations_configs_differ_only_in_their_switches(names):
    switches, rest = {}, []
    for name in names.split():
        config = yaml.safe_load((CONF / f"asrf/{name}.yaml").read_text())
        switches[name] = [config["model"]["init_args"].pop(key) for key in ("srfb", "msrf")]
        rest.append(config)
    assert list(switches.values()) == [[False, False], [True, False], [False, True], [True, True]]
    assert rest == rest[:1] * 4


@pytest.mark.parametrize(
    ("config", "options", "key", "factor"),
    [
        (
            "asrf/full",
            f"--data.pairs_per_epoch 120 --data.batch_size 4 {NO_VALIDATION}",
            "train/loss",
            0.6,
        ),
        ("asrf/lite", "--data.pairs_per_epoch 320 --data.batch_size 8", "train/loss_3x3", 0.85),
        ("dfcnet/lite", "--data.steps_per_epoch 30 --data.frames_per_step 2", "train/loss", 0.6),
    ],
)
def test_a_short_run_learns(cli, command, tmp_path, config, options, key, factor):
    cli(*command(config, options))
    losses = logged(tmp_path, key)
    assert np.mean(losses[-6:]) < factor * np.mean(losses[:3])


def test_the_papers_rate_falls_from_1e_2_to_1e_5(cli, command, tmp_path):
    cli(*command("asrf/baseline", "--data.pairs_per_epoch 2 --trainer.max_epochs 4"))
    assert logged(tmp_path, "lr-SGD") == pytest.approx([1e-2, 1e-3, 1e-4, 1e-5])


def test_wandb_is_offline_and_inside_the_run(python, command, tmp_path):
    python("-m", "followspot", *command("asrf/lite", "--data.num_workers 1", logger="wandb"))
    assert not list((tmp_path / "cwd").iterdir())
    (record,) = (tmp_path / "run").glob("wandb/offline-run-*/*.wandb")
    assert b"loss_6x6" in record.read_bytes() and b"pairs_per_epoch" in record.read_bytes()
    assert (tmp_path / "run/config.yaml").exists()


def test_another_logger_needs_neither_wandb_nor_av(python, command):
    code = "import sys; sys.modules.update(wandb=None, av=None)\n"
    code += "from followspot.cli import main; print(main())"
    assert python("-c", code, *command("asrf/lite")).split()[-1] == "0"


def test_a_run_is_never_overwritten_but_resumes(cli, command, tmp_path):
    cli(*command("asrf/lite"))
    assert "earlier run" in cli.fails(*command("asrf/lite"))
    last = tmp_path / "run/checkpoints/last.ckpt"
    checkpoint = torch.load(last) | {"hyper_parameters": {"_class_path": "this.Zen"}}
    torch.save(checkpoint, last)
    cli(*command("asrf/lite", f"--ckpt_path {last} --trainer.max_epochs 2"))
    assert torch.load(last)["global_step"] == 4 and "this" not in sys.modules


def test_a_runs_own_config_tests_its_checkpoint(cli, command, data_root, tmp_path):
    cli(*command("asrf/lite"))
    test = "test", "--config", tmp_path / "run/config.yaml", "--data.test_root", data_root / "vot"
    assert "name the weights" in cli.fails(*test)
    cli(*test, "--ckpt_path", tmp_path / "run/checkpoints/best.ckpt")
    assert len(logged(tmp_path, "test/accuracy")) == 1


def test_validate_test_and_evaluate_agree(cli, command, data_root, tmp_path):
    weights, videos = (
        f"--model.initial_weights {SHIPPED / 'asrf-lite.safetensors'}",
        data_root / "got10k/val",
    )
    cli("evaluate", videos, "--tracker", "asrf-lite", "--workers", 1, "--out", tmp_path)
    expected = json.loads((tmp_path / "summary.json").read_text())["asrf-lite"]["ao"]
    for verb, key in (("validate", "val/ao"), ("test", "test/ao")):
        cli(*command("asrf/lite", f"{weights} --data.test_root {videos}", verb))
        assert logged(tmp_path, key) == pytest.approx([expected], abs=0.002)
