"""Every config through the real command line, on miniature datasets."""

import json

import numpy as np
import pytest
import torch

import followspot
from dfcnet.module import MdnetModule
from followspot.networks.weights_file import SHIPPED, WeightsFile
from followspot.presets.preset import CONF
from followspot.training.configs import read_config
from tests import miniatures
from tests.followspot.training.runs import NO_VALIDATION, SHORT_RUNS, WITNESS, logged, witnessed


def test_every_config_is_tested():
    paths = [*CONF.glob("asrf/*.yaml"), *CONF.glob("dfcnet/*.yaml")]
    assert {f"{path.parent.name}/{path.stem}" for path in paths} == set(SHORT_RUNS)


@pytest.mark.parametrize("config", SHORT_RUNS)
def test_a_config_trains_weights_that_load(cli, command, tmp_path, config):
    cli(*command(config, WITNESS))
    assert witnessed(tmp_path)["unused"] == []  # which DDP would refuse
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
        config = read_config(CONF / f"asrf/{name}.yaml")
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


def test_validation_gives_a_loss_on_fixed_pairs_and_leaves_the_training_log_alone(
    cli, command, tmp_path
):
    def validate(options):
        cli(*command("asrf/lite-recall", options, "validate"))
        assert not logged(tmp_path, "train/loss") and not logged(tmp_path, "train/iou")
        return logged(tmp_path, "val/loss")

    (trained,) = validate("")
    assert validate("--seed_everything 5") == [trained]
    cli(*command("asrf/lite"))
    assert logged(tmp_path, "val/loss")[0] > 1.5 * trained
    by_channel = json.loads((tmp_path / "run/selection.json").read_text())["srfb/by_channel"]
    np.testing.assert_allclose(np.sum(list(by_channel.values()), 0), np.ones((5, 64)), atol=0.002)


@pytest.mark.parametrize(("has_bf16", "expected"), [(False, "32-true"), (True, "bf16-mixed")])
def test_bf16_runs_only_on_a_cpu_that_has_it(
    cli, command, tmp_path, monkeypatch, has_bf16, expected
):
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: has_bf16)
    options = f"--trainer.precision bf16-mixed --data.pairs_per_epoch 2 {NO_VALIDATION} {WITNESS}"
    cli(*command("asrf/lite", options))
    assert witnessed(tmp_path)["precision"] == expected


def test_mdnet_starts_from_pretrained_convolutions_and_a_new_head():
    settings = read_config(CONF / "dfcnet/mdnet.yaml")["model"].get("init_args", {})
    network, file = MdnetModule(**settings).network, WeightsFile.open(SHIPPED / "mdnet.safetensors")
    assert network.arguments == file.record["arguments"]
    new, shipped = network.half().state_dict(), file.state()
    same = {name for name in new if torch.equal(new[name], shipped[name])}
    assert same == {name for name in new if name.startswith("conv")}


@pytest.mark.parametrize(
    ("config", "expected"),
    [
        ("dfcnet/mdnet-features", {"conv2", "conv3", "head"}),
        ("dfcnet/mdnet-shipped", {"head"}),
    ],
)
def test_each_stage_of_mdnet_trains_its_own_layers(cli, command, tmp_path, config, expected):
    cli(*command(config, NO_VALIDATION))
    before = WeightsFile.open(SHIPPED / "mdnet.safetensors").state()
    after = WeightsFile.open(tmp_path / "run/weights.safetensors").state()
    changed = {name for name in before if not torch.equal(before[name], after[name].half())}
    assert {name.partition(".")[0] for name in changed} == expected


def test_mdnet_resumes_with_the_response_norm_of_its_checkpoint(cli, command, tmp_path):
    cli(*command("dfcnet/mdnet", "--model.pretrained false"))
    last = tmp_path / "run/checkpoints/last.ckpt"
    cli(*command("dfcnet/mdnet", f"--ckpt_path {last} --trainer.max_epochs 2"))
    assert len(logged(tmp_path, "train/loss")) == 2
    assert followspot.load(last, backend="torch").engine.network.response_norm


def test_a_scaled_loss_trains_mdnets_head_as_a_plain_one(cli, command, tmp_path):
    scaled = "--trainer.precision null --trainer.plugins tests.followspot.training.ranks.ScaledLoss"
    for name, options in (("plain", ""), ("scaled", scaled)):
        folder = f"--trainer.default_root_dir {tmp_path / name / 'run'}"
        cli(*command("dfcnet/lite", f"{options} {folder} {NO_VALIDATION} {WITNESS}"))
    plain, scaled = (witnessed(tmp_path / name)["state"] for name in ("plain", "scaled"))
    torch.testing.assert_close(scaled, plain)


def test_fine_tuning_ends_with_the_held_out_frames_before_and_after(cli, command, clip, tmp_path):
    for name, frames in (("all/fish", clip), ("end/fish", clip[24:])):
        miniatures.write_frames(tmp_path / name, frames, "{:04d}.png")
        miniatures.write_rows(tmp_path / f"{name}.txt", miniatures.truth(frames))
    data = f'--data.root {tmp_path} --data.sources [{{"format":"own","path":"all"}}]'
    table = cli(
        *command("asrf/finetune", f"{data} --data.val_share 0.2 --model.learning_rate 0.02")
    )
    (row,) = (line.split() for line in table.splitlines() if line.startswith("fish"))
    expected = []
    for settings in ([], ["--set", f"weights={tmp_path / 'run/weights.safetensors'}"]):
        cli(
            "evaluate",
            tmp_path / "end",
            "--tracker",
            "hybrid",
            *settings,
            "--out",
            tmp_path / "out",
        )
        (scores,) = json.loads((tmp_path / "out/summary.json").read_text()).values()
        expected.append(f"{scores['success_auc']:.3f}")
    assert row[1:4] == ["6", *expected] and expected[0] != expected[1]
    assert (tmp_path / "run/before-after.txt").read_text() in table
