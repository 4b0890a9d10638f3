from functools import partial
from pathlib import Path

import pytest

from tests.followspot.training.runs import short_run


@pytest.fixture
def command(data_root, tmp_path, monkeypatch):
    """Makes the arguments of a short run into `tmp_path / "run"`."""
    (tmp_path / "cwd").mkdir()
    monkeypatch.chdir(tmp_path / "cwd")
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[3]))
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    return partial(short_run, data_root, tmp_path)
