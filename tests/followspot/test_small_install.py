"""Without the train extra, users' jobs run and the rest says how to install it."""

import importlib.metadata
import json
import re
import sys
import tomllib
from itertools import chain
from types import SimpleNamespace

import pytest

from followspot import errors

PROJECT = tomllib.loads((errors.CLONE / "pyproject.toml").read_text())["project"]
WITHOUT_EXTRA = f"""
import contextlib, io, json, sys
sys.modules.update(dict.fromkeys({sorted(errors.TRAIN_EXTRA)}))
import followspot
from followspot.cli import main

def outcome(job):
    with contextlib.redirect_stderr(io.StringIO()) as said:
        if isinstance(job, list):
            return main(job), said.getvalue()
        try:
            followspot.load(**job)
        except followspot.InputError as error:
            return 2, str(error)

print(json.dumps([outcome(job) for job in json.loads(sys.argv[1])]))
"""


def names(requirements):
    return {re.match(r"[\w-]+", line)[0].lower() for line in requirements}


@pytest.fixture
def outcomes(python, tmp_path):
    def run(*jobs):
        printed = python("-c", WITHOUT_EXTRA, json.dumps(jobs, default=str), cwd=tmp_path)
        return json.loads(printed.splitlines()[-1])

    return run


def test_the_list_of_the_extras_packages_is_pyprojects():
    assert names(PROJECT["optional-dependencies"]["train"]) == errors.TRAIN_EXTRA


def test_every_requirement_is_pinned():
    wanted = names(chain(PROJECT["dependencies"], *PROJECT["optional-dependencies"].values()))
    pinned = names((errors.CLONE / "constraints.txt").read_text().splitlines())
    assert wanted - pinned == {"followspot"}, "run `make constraints`"


def test_tracking_and_scoring_need_no_extra(outcomes, video, data_root):
    track, videos = ["track", video, "--box", "100,80,60,40"], data_root / "got10k/val"
    for status, said in outcomes(
        [*track, "--render", "out.mp4"],
        [*track, "--tracker", "asrf-lite", "--out", "lite.csv"],
        ["evaluate", videos, "--workers", "1", "--out", "results"],
        ["score", videos, "results/hybrid", "--out", "scores"],
    ):
        assert status == 0, said


def test_the_rest_gives_the_install_line(outcomes, video, data_root, tmp_path):
    (tmp_path / "last.ckpt").touch()
    for status, said in outcomes(
        ["fit", "--config", "conf/asrf/lite.yaml"],
        ["sweep", "conf/sweeps/interval.yaml", "--tracker", "hybrid", "--root", data_root / "vot"],
        ["track", video, "--box", "100,80,60,40", "--tracker", "siamfc"],
        {"name": "dfcnet-lite"},
        {"name": "mdnet"},
        {"name": "last.ckpt"},
        {"backend": "torch"},
    ):
        assert status == 2 and "\n" not in said.strip()
        assert "-m pip install -c " in said and f"{errors.CLONE}[train]" in said
    assert not list(tmp_path.glob("runs/*/*/results"))


@pytest.mark.parametrize(
    ("origin", "requirement"),
    [
        (
            {"url": "https://example.org/f.git", "vcs_info": {"vcs": "git", "commit_id": "abc"}},
            "followspot[train] @ git+https://example.org/f.git@abc",
        ),
        ({"url": errors.CLONE.as_uri()}, f"followspot[train] @ {errors.CLONE.as_uri()}"),
        ({"url": "file:///deleted.whl"}, "followspot[train]==1.2"),
    ],
)
def test_the_line_names_where_the_package_came_from(monkeypatch, tmp_path, origin, requirement):
    installed = SimpleNamespace(version="1.2", read_text=lambda name: json.dumps(origin))
    monkeypatch.setattr(importlib.metadata, "distribution", lambda name: installed)
    monkeypatch.setattr(errors, "CLONE", tmp_path)
    monkeypatch.setitem(sys.modules, "timm", None)
    with pytest.raises(errors.InputError) as caught, errors.may_need_train_extra():
        importlib.import_module("timm")
    assert str(caught.value).endswith(f"-m pip install '{requirement}'")
