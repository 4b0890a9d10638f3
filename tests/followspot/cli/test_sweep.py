import csv
import json
import subprocess
import sys
from types import SimpleNamespace

import pytest
import wandb
import yaml
from wandb.sdk.launch.sweeps.utils import create_sweep_command, create_sweep_command_args

from followspot.cli import build_parser
from followspot.evaluation import runner
from followspot.presets.preset import CONF, Preset, find_config
from followspot.sweeps import results, trial
from followspot.sweeps.grid import Grid
from followspot.sweeps.results import Result, read_experiments, write_table
from followspot.sweeps.trial import folder_name

SWEEPS = sorted((CONF / "sweeps").glob("*.yaml"))


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yield
    wandb.teardown()


def agents_arguments(path, parameters):
    """What `wandb agent` runs, by its own functions."""
    sweep = yaml.safe_load(path.read_text())
    values = json.loads(json.dumps(parameters, allow_nan=False))
    macros = create_sweep_command_args({"args": {k: {"value": v} for k, v in values.items()}})
    macros |= {"env": [], "program": [sweep["program"]]}
    command = create_sweep_command(sweep["command"])
    return [word for part in command for word in macros.get(part[2:-1], [part])]


def rows_of(path):
    with path.open() as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("path", SWEEPS, ids=lambda path: path.stem)
def test_an_agents_command_gives_each_point_of_the_grid(path):
    grid = Grid.read(path)
    for point in grid.points():
        program, *arguments = agents_arguments(path, parameters := point | grid.fixed)
        parsed = dict(build_parser().parse_args(arguments).parameters)
        assert program == "followspot" and results.storable(parsed) == parameters
    if "config" in grid.fixed:
        assert (CONF.parent / grid.fixed["config"]).is_file()
    else:
        assert set(grid.swept) <= set(Preset.find(grid.fixed["tracker"]).init_args)


def test_the_threshold_sweep_runs_resumes_and_agrees_with_a_trial(cli, data_root, tmp_path):
    root, out = data_root / "got10k/val", tmp_path / "runs/threshold"
    sweep = "sweep", "conf/sweeps/threshold.yaml", "--root", root, "--tracker", "hybrid"
    cli(*sweep, "--set", "score_threshold=[-inf]", "--set", "min_similarity=null")
    cli(*sweep, "--set", "score_threshold=[-inf,58]", "--set", "min_similarity=null")
    never, always = rows_of(out / "runs.csv")
    assert (never["score_threshold"], always["score_threshold"]) == ("-inf", "58")
    assert float(never["keyframe_ratio"]) < 0.4 and float(always["keyframe_ratio"]) == 1
    assert always["success_auc"] == always["every_frame/success_auc"]
    assert float(never["speed_up"]) == float(never["fps"]) / float(never["every_frame/fps"])
    assert len([*out.glob("wandb/offline-run-*")]) == 2
    assert [path.name for path in tmp_path.iterdir()] == ["runs"]
    assert len(read_experiments("runs", ["threshold", "other"])["threshold"]) == 2
    assert "another" in cli.fails(*sweep, "--set", "min_similarity=0.5")

    point = {"score_threshold": "-inf", "tracker": "hybrid", "min_similarity": None}
    arguments = agents_arguments(CONF / "sweeps/threshold.yaml", point)[1:]
    printed = cli(*arguments, "--root", root, "--out", "agent")
    assert f"success_auc: {float(never['success_auc']):.4g}" in printed


def test_trials_are_scored_on_the_device_asked_for(cli, data_root):
    sweep = ["sweep", "conf/sweeps/threshold.yaml", "--root", data_root / "vot", "--only", "bag"]
    assert "'cuda:99' is not usable" in cli.fails(*sweep, "--device", "cuda:99")


def test_an_ablation_trains_evaluates_and_does_not_train_again(
    cli, data_root, monkeypatch, tmp_path
):
    settings = {
        **{
            "seed_everything": 0,
            "model.srfb": True,
            "model.msrf": False,
            "model.pretrained": False,
        },
        **{"data.pairs_per_epoch": 4, "data.batch_size": 2, "trainer.precision": 32},
    }
    sweep = ["sweep", "conf/sweeps/ablation-lite.yaml", "--data", data_root, "--out", "out"]
    sweep += ["--root", data_root / "vot", "--only", "bag", "--protocol", "ope"]
    sweep += [f"--set={name}={value}" for name, value in settings.items()]
    cli(*sweep)
    (row,) = rows_of(tmp_path / "out/runs.csv")
    assert row["trained_on_sequences"] == "1" and "train/score_loss" in row
    assert sum(float(row[f"srfb/{n}x{n}_at_200"]) for n in (1, 3, 5)) == pytest.approx(1, abs=0.01)
    (record,) = tmp_path.glob("out/*/fit/wandb/offline-run-*/*.wandb")
    for logged in (b"ablation-lite", b"score_maps", b"val/clip", b"val/sequences", b"best.ckpt"):
        assert logged in record.read_bytes()
    monkeypatch.setattr(subprocess, "Popen", None)
    cli(*sweep)
    assert rows_of(tmp_path / "out/runs.csv") == [row]

    (result,) = read_experiments(tmp_path, ["out"])["out"]
    assert len(result.summary["srfb/by_channel"]["3x3"]) == 5 and result.summary["val/loss"] > 0
    parts = result.summary["val/score_loss"] + 3 * result.summary["val/box_loss"]
    assert result.summary["val/loss"] == pytest.approx(parts, rel=1e-3)
    (ledger,) = tmp_path.glob("out/*/results/run.json")
    assert json.loads(ledger.read_text())["identity"]["wrappers"] == []


@pytest.mark.parametrize("changed", ["config", "code", "initial weights"])
def test_a_trial_does_not_reuse_weights_from_other_inputs(
    cli, data_root, monkeypatch, tmp_path, changed
):
    def begin(command, variables):
        (folder,) = tmp_path.glob("out/config*")
        (folder / "fit/checkpoints").mkdir(parents=True, exist_ok=True)
        (folder / "fit/checkpoints/last.ckpt").touch()
        return 1

    monkeypatch.setattr(trial, "_run_to_its_end", begin)
    monkeypatch.syspath_prepend(tmp_path)
    files = {"config": "data.yaml", "code": "my_module.py", "initial weights": "start.ckpt"}
    for name in files.values():
        (tmp_path / name).write_text("size: 1")
    model = {"class_path": "my_module.Mine", "init_args": {"initial_weights": "start.ckpt"}}
    (tmp_path / "mine.yaml").write_text(yaml.safe_dump({"model": model, "data": "data.yaml"}))
    run = "trial", "config=mine.yaml", "--root", data_root / "vot", "--out", "out"
    assert "training failed" in cli.fails(*run) and "training failed" in cli.fails(*run)
    (tmp_path / files[changed]).write_text("size: 2")
    assert changed in cli.fails(*run).partition("holds a trial with another")[2]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"method": "bayes"}, "only grids"),
        ({"command": ["rm", "x"]}, "the command of"),
        ({"parameters": {"points": {"min": 4, "max": 9}}}, "points in"),
        ({"parameters": None}, "is not a sweep"),
    ],
)
def test_a_sweep_that_cannot_run_here_is_named(cli, tmp_path, change, cause):
    content = yaml.safe_load((CONF / "sweeps/threshold.yaml").read_text()) | change
    (tmp_path / "mine.yaml").write_text(yaml.safe_dump(content))
    assert cause in cli.fails("sweep", "mine.yaml")


def test_going_online_never_prompts(data_root, tmp_path):
    command = [sys.executable, "-m", "followspot", "trial", "--online", "--root", data_root / "vot"]
    ended = subprocess.run(command, env={"HOME": str(tmp_path)}, capture_output=True, text=True)
    assert ended.returncode == 2 and "wandb login" in ended.stderr


def test_users_text_stays_text(tmp_path):
    write_table(tmp_path / "runs.csv", [Result({"tracker": "=1+1", "T": "-inf"}, {"fps": -1.5})])
    assert rows_of(tmp_path / "runs.csv") == [{"tracker": "'=1+1", "T": "-inf", "fps": "-1.5"}]
    names = {folder_name({"a": value}) for value in ("../x", ".._x", "..\\x")}
    assert len(names) == 3 and not set("/\\") & set("".join(names))


def test_a_wandb_project_gives_the_newest_run_of_each_trial(monkeypatch):
    def runs(project, filters, order):
        assert (project, filters["jobType"], order) == ("me/mine", "trial", "+created_at")
        found = [(2, 0.1), (6, 0.2), (2, 0.3)] * (filters["group"] == "threshold")
        return [SimpleNamespace(config={"T": t}, summary_metrics={"auc": auc}) for t, auc in found]

    monkeypatch.setattr(results, "require_login", lambda: None)
    monkeypatch.setattr(wandb, "Api", lambda: SimpleNamespace(runs=runs))
    assert read_experiments("wandb:me/mine", ["threshold", "other"]) == {
        "threshold": [Result({"T": 2}, {"auc": 0.3}), Result({"T": 6}, {"auc": 0.2})]
    }


def test_outside_a_clone_conf_is_the_packages(tmp_path):
    assert find_config(SWEEPS[0].relative_to(CONF.parent)) == SWEEPS[0]


def test_each_of_a_trials_workers_takes_one_thread(cli, data_root, monkeypatch):
    given, load = [], runner.load
    monkeypatch.setattr(
        runner, "load", lambda name, **options: given.append(options) or load(name, **options)
    )
    cli("trial", "--root", data_root / "got10k/val", "--workers", 2)
    assert [options["threads"] for options in given] == [1]
