import pytest

from followspot import InputError
from followspot.presets.preset import CONF
from followspot.training.configs import read_config


def test_a_config_takes_what_it_leaves_out_from_the_one_that_it_extends(tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts/data.yaml").write_text("{sources: [a, b], size: 1}")
    (tmp_path / "parts/base.yaml").write_text("{seed: 0, data: data.yaml}")
    (tmp_path / "mine.yaml").write_text("{extends: parts/base.yaml, data: {sources: [c]}}")
    assert read_config(tmp_path / "mine.yaml") == {"seed": 0, "data": {"sources": ["c"], "size": 1}}


def test_a_users_config_can_extend_a_shipped_one(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.yaml").write_text("extends: conf/asrf/lite.yaml")
    assert read_config(tmp_path / "mine.yaml") == read_config(CONF / "asrf/lite.yaml")


def test_a_runs_name_may_end_in_yaml(tmp_path):
    (tmp_path / "config.yaml").write_text("name: config=mine.yaml")
    assert read_config(tmp_path / "config.yaml") == {"name": "config=mine.yaml"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("extends: mine.yaml", "includes itself"),
        ("extends: gone.yaml", "extends 'gone.yaml', which is no"),
        ("model: [", "cannot read"),
    ],
)
def test_a_broken_config_is_named(tmp_path, text, cause):
    (tmp_path / "mine.yaml").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_config(tmp_path / "mine.yaml")
