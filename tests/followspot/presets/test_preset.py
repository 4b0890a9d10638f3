import math
import shutil

import pytest

import followspot
from followspot.cli.options import setting
from followspot.networks.weights_file import SHIPPED
from followspot.presets.loading import resolve
from followspot.presets.preset import Preset


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1e-1", 0.1),
        ("-inf", -math.inf),
        ("010", 10),
        ("None", None),
        ("[1e-3, 2]", [0.001, 2]),
        ("'1e-1'", "1e-1"),
        ("true", True),
    ],
)
def test_a_value_means_the_same_in_a_file_and_in_set(tmp_path, text, value):
    (tmp_path / "p.YAML").write_text(f"extends: asrf-lite\ninit_args:\n  a: {text}")
    assert Preset.find(tmp_path / "p.YAML").init_args["a"] == setting(f"a={text}")[1] == value


def test_an_empty_section_changes_nothing(tmp_path):
    (tmp_path / "p.yaml").write_text("extends: hybrid\ninit_args:\n#  size_rate: 0.1")
    assert Preset.find(tmp_path / "p.yaml") == Preset.find("hybrid")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "a preset must be a mapping"),
        ("init_args: {}", "needs a value for class_path"),
        ("extends: [hybrid]", "not a preset"),
        ("extends: hybrid\nthreads: many", "threads must be a whole number"),
        ("extends: hybrid\nwrappers: a.B", "wrappers must be a list"),
        ("extends: hybrid\ninit_args: [1]", "init_args must be a mapping"),
        ("extends: hybrid\nsize_rate: 1", "init_args.* but no 'size_rate'"),
        ("extends: hybrid\ninit_args: {}\ninit_args: {}", "init_args is given twice"),
        ("extends: hybrid\ninit_args: {size_rate: 2020-13-01}", "month"),
        pytest.param("[" * 600, "nested too deeply", id="nested"),
    ],
)
def test_a_wrong_file_gets_one_line(tmp_path, text, cause):
    (tmp_path / "p.yaml").write_text(text)
    with pytest.raises(followspot.InputError, match=cause) as caught:
        followspot.load(tmp_path / "p.yaml")
    assert "\n" not in str(caught.value)


def test_a_weights_file_runs_under_the_preset_that_asks_for_it(tmp_path, capsys):
    mine = shutil.copy(SHIPPED / "asrf-lite.safetensors", tmp_path / "mine.safetensors")
    assert type(followspot.load(mine)) is type(followspot.load("hybrid"))
    assert capsys.readouterr().err == f"followspot: running {mine} under hybrid\n"
    assert resolve(mine).weights.path == mine
    assert resolve(mine, bare=True).preset == Preset.find("asrf-lite")
    assert resolve(SHIPPED / "asrf.safetensors").chosen == "asrf"


def test_bare_drops_only_what_fine_tuned_weights_gain():
    bare = Preset.find("hybrid").bare()
    assert not bare.wrappers and "keyframe_interval" not in bare.init_args
    assert Preset.find("dfcnet-lite").bare().wrappers
