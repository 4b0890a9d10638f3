import subprocess
import sys
import tarfile
from pathlib import Path

import pytest
from hypothesis import settings

from followspot.synthetic import aquarium
from tests import miniatures

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")

PACKED = Path(__file__).resolve().parents[2] / "shared/data/packed"


@pytest.fixture(autouse=True, scope="session")
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FOLLOWSPOT_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def clip():
    """Thirty (frame, box) pairs."""
    return list(aquarium(30, 320, 240))


@pytest.fixture(scope="session")
def video(clip, tmp_path_factory):
    return miniatures.write_video(tmp_path_factory.mktemp("video") / "clip.mp4", clip)


@pytest.fixture(scope="session")
def data_root(tmp_path_factory):
    """Every training layout in miniature, where the shipped configs look for it."""
    return miniatures.training_root(tmp_path_factory.mktemp("data"))


@pytest.fixture(scope="session")
def packed():
    if not PACKED.is_dir():
        pytest.skip("needs the real data in ../shared")
    return PACKED


@pytest.fixture(scope="session")
def reference(packed, tmp_path_factory):
    folder = tmp_path_factory.mktemp("real")
    with tarfile.open(packed / "reference.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder / "reference"


@pytest.fixture
def python():
    """Runs Python in a new process, and gives what it printed."""

    def run(*arguments, **settings):
        command = [sys.executable, *map(str, arguments)]
        result = subprocess.run(command, capture_output=True, text=True, **settings)
        assert result.returncode == 0, result.stderr
        return result.stdout

    return run


@pytest.fixture
def cli(capsys):
    """Runs a command that must succeed; `cli.fails` one that must give a line and status 2."""
    from followspot.cli import main

    def run(*arguments):
        status = main(list(map(str, arguments)))
        output = capsys.readouterr()
        assert status == 0, output.err
        return output.out

    def fails(*arguments):
        assert main(list(map(str, arguments))) == 2
        (line,) = (line for line in capsys.readouterr().err.splitlines() if "Seed set" not in line)
        return line

    run.fails = fails
    return run
