import json

import pytest

import followspot
from tests import miniatures

SOURCE = """
from __future__ import annotations

from dataclasses import dataclass

import followspot
from step_size import STEP

class Still(followspot.Tracker):
    def start(self, frame, box):
        self.box = box
        return 0.0

    def step(self, frame):
        return followspot.Estimate(self.box, 1.0, 0.0)

@dataclass
class Drift:
    speed: float = STEP

    def init(self, frame, box):
        self.box = list(box)

    def update(self, frame):
        self.box[0] += self.speed
        return self.box if frame.any() else None

class Half(followspot.Tracker):
    def start(self, frame, box): ...
"""


@pytest.fixture(scope="module")
def mine(tmp_path_factory):
    folder = tmp_path_factory.mktemp("code")
    (folder / "step_size.py").write_text("STEP = 2")
    (folder / "mine.py").write_text(SOURCE)
    return folder / "mine.py"


def test_a_plain_class_becomes_a_tracker(mine, clip):
    tracker, frame = followspot.load(f"{mine}:Drift", speed=3), clip[0][0]
    tracker.init(frame, (10, 20, 30, 40))
    assert tracker.update(frame).box == (13, 20, 30, 40)
    gone = tracker.update(frame * 0)
    assert gone.lost and gone.box == (13, 20, 30, 40)


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("Drif", {}, "no class Drif"),
        ("Half", {}, "must define step"),
        ("Drift", {"speed": "high"}, "speed must be a number"),
        ("Still", {"device": "cuda"}, "unknown option 'device'"),
    ],
)
def test_mistakes_are_named(mine, name, options, cause):
    with pytest.raises(followspot.InputError, match=cause):
        followspot.load(f"{mine}:{name}", **options)


def test_a_file_that_fails_is_named_with_its_line(tmp_path):
    (tmp_path / "bad.py").write_text("\nimport no_such_module")
    with pytest.raises(followspot.InputError, match=r"bad.py, line 2: ModuleNotFoundError"):
        followspot.load(f"{tmp_path}/bad.py:Mine")


def test_evaluate_compares_classes_and_notices_an_edit(mine, cli, tmp_path):
    for seed, name in enumerate(("Boy", "Coke")):
        miniatures.otb(tmp_path / "otb", name, miniatures.short_clip(seed))
    command = ["evaluate", tmp_path / "otb", "--out", tmp_path, "--tracker", f"{mine}:Drift"]
    cli(*command, "--tracker", f"{mine}:Still", "--workers", 2)
    assert list(json.loads((tmp_path / "summary.json").read_text())) == ["Drift", "Still"]
    cli(*command)
    assert not (tmp_path / "replaced").exists()
    mine.with_name("step_size.py").write_text("STEP = 2  # edited")
    cli(*command, "--workers", 1)
    assert (tmp_path / "replaced/Drift-1").exists()


def test_a_worker_that_dies_ends_the_run_with_one_line(cli, tmp_path):
    (tmp_path / "dies.py").write_text(
        "import multiprocessing, os, time\n"
        "class Dies:\n"
        "    def init(self, frame, box):\n"
        "        os._exit(1) if multiprocessing.parent_process() else time.sleep(0.5)\n"
        "    def update(self, frame): ...\n"
    )
    for name in ("Boy", "Coke"):
        miniatures.otb(tmp_path / "otb", name, miniatures.short_clip())
    options = "--tracker", tmp_path / "dies.py:Dies", "--workers", 2, "--out", tmp_path / "out"
    assert "a worker died" in cli.fails("evaluate", tmp_path / "otb", *options)
