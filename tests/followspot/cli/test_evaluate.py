import json
import shutil
import signal
import subprocess
import sys
import zipfile

import numpy as np
import pytest

from followspot.datasets.provenance import recorded_name, was_trained_on
from followspot.datasets.sequence import Sequence
from followspot.storage import locked
from tests import miniatures
from tests.miniatures import short_clip, truth


@pytest.fixture
def evaluate(cli, tmp_path):
    def run(root, *options):
        cli(
            "evaluate",
            root,
            "--tracker",
            "asrf-lite",
            "--out",
            tmp_path / "out",
            "--workers",
            1,
            *options,
        )
        return json.loads((tmp_path / "out/summary.json").read_text())["asrf-lite"]

    return run


@pytest.fixture
def otb(tmp_path):
    for seed, name in enumerate(("Boy", "Coke", "Deer")):
        miniatures.otb(tmp_path / "otb", name, short_clip(seed))
    return tmp_path / "otb"


def stamps(folder):
    return {path.stem: path.stat().st_mtime_ns for path in folder.glob("*.txt")}


def test_results_are_one_based_and_score_the_same_again(evaluate, cli, otb, tmp_path):
    scores = evaluate(otb)
    assert scores["success_auc"] > 0.7 and scores["keyframe_ratio"] == 1 and scores["partial"]
    first = np.loadtxt(tmp_path / "out/asrf-lite/Boy.txt", delimiter=",")[0]
    np.testing.assert_equal(first, truth(short_clip())[0] + [1, 1, 0, 0])
    cli("score", otb, tmp_path / "out/asrf-lite", "--out", tmp_path / "again")
    assert json.loads((tmp_path / "again/summary.json").read_text())["asrf-lite"] == scores


def test_workers_give_the_same_boxes(evaluate, otb, tmp_path):
    alone = evaluate(otb)["by_sequence"]
    shutil.rmtree(tmp_path / "out")
    together = evaluate(otb, "--workers", 2)["by_sequence"]
    assert [s["ao"] for s in together.values()] == pytest.approx(
        [s["ao"] for s in alone.values()], abs=1e-3
    )


def test_a_stopped_run_redoes_only_what_is_unfinished_or_damaged(evaluate, otb, tmp_path):
    whole, folder = evaluate(otb)["ao"], tmp_path / "out/asrf-lite"
    before = stamps(folder)
    (folder / ".finished/ope/Coke.json").unlink()
    (folder / "Deer.txt").write_text("1,2,3")
    assert evaluate(otb, "--workers", 2)["ao"] == pytest.approx(whole, abs=1e-3)
    assert [name for name, stamp in stamps(folder).items() if stamp == before[name]] == ["Boy"]


def test_results_of_other_options_are_neither_reused_nor_lost(evaluate, otb, tmp_path):
    plain, old = evaluate(otb)["ao"], (tmp_path / "out/asrf-lite/Boy.txt").read_text()
    assert evaluate(otb, "--set", "size_rate=0")["ao"] != plain
    assert (tmp_path / "out/replaced/asrf-lite-1/Boy.txt").read_text() == old


def test_a_folder_that_is_not_ours_is_left_alone(cli, otb, tmp_path):
    miniatures.write_rows(tmp_path / "asrf-lite/mine.txt", [1])
    assert "other files" in cli.fails("evaluate", otb, "--tracker", "asrf-lite", "--out", tmp_path)
    assert list(stamps(tmp_path / "asrf-lite")) == ["mine"]


def test_a_sequence_without_frames_is_left_out(evaluate, otb):
    shutil.rmtree(otb / "Coke/img")
    assert evaluate(otb)["benchmark"] == "partial: 2 of the 100 sequences of OTB-2015"


@pytest.mark.parametrize(
    ("protocol", "folder"), [("vot", "baseline"), ("vot-realtime", "realtime")]
)
def test_vot_results_and_training_sequences(evaluate, tmp_path, protocol, folder):
    scores = evaluate(miniatures.vot(tmp_path / "vot", ["bag", "sheep"]), "--protocol", protocol)
    rows = (tmp_path / f"out/asrf-lite/{folder}/bag/bag_001.txt").read_text().split()
    assert rows[0] == "1" and [row.count(",") for row in rows[1:]] == [3] * 5
    assert scores["failures"] == 0 and scores["trained_on"] == ["bag"]
    assert scores["without_trained_on"] == scores["by_sequence"]["sheep"]


def test_got10k_test_split_gets_results_but_no_score(cli, tmp_path):
    root = miniatures.got10k(tmp_path / "test", [name := "GOT-10k_Test_000001"])
    miniatures.write_rows(root / name / "groundtruth.txt", truth(short_clip())[:1])
    (root / name / "absence.label").unlink()
    assert "secret" in cli("evaluate", root, "--out", tmp_path / "out", "--tracker", "asrf-lite")
    assert len((tmp_path / f"out/asrf-lite/{name}/{name}_001.txt").read_text().split()) == 6
    with zipfile.ZipFile(tmp_path / "out/asrf-lite.zip") as archive:
        assert archive.namelist() == [f"{name}/{name}_001.txt", f"{name}/{name}_time.txt"]


def test_training_sequences_are_matched_by_video_but_not_across_benchmarks():
    names, box = ["uav123_group1_1", "crossing"], np.ones((1, 4))
    assert was_trained_on(Sequence("group1_3", "group1", [], box, "uav123"), names)
    assert not was_trained_on(Sequence("Crossing", "Crossing", [], box, "otb"), names)


def test_a_users_video_is_not_its_namesake_in_vot():
    mine = Sequence("bag", "bag", [], np.ones((1, 4)), "own")
    assert not was_trained_on(mine, ["bag"])
    assert was_trained_on(mine, [recorded_name(mine)])


def test_changed_footage_is_tracked_again(evaluate, otb):
    before = evaluate(otb)["by_sequence"]
    flipped = [(frame[::-1], box) for frame, box in short_clip(1)[1:]]
    miniatures.write_frames(otb / "Coke/img", flipped, "{:04d}.jpg", first=2)
    after = evaluate(otb)["by_sequence"]
    assert after["Boy"] == before["Boy"] and after["Coke"]["ao"] < before["Coke"]["ao"] - 0.05


def test_pysot_finds_human4(evaluate, tmp_path):
    miniatures.otb(tmp_path / "otb", "Human4", short_clip(), truth_name="groundtruth_rect.2.txt")
    evaluate(tmp_path / "otb")
    folder = tmp_path / "out/asrf-lite"
    assert (folder / "Human4-2.txt").read_text() == (folder / "Human4.txt").read_text()


def test_a_damaged_frame_keeps_the_last_box(evaluate, tmp_path):
    miniatures.write_frames(tmp_path / "own/a", short_clip(), "{}.png", first=0)
    miniatures.write_rows(tmp_path / "own/a.txt", truth(short_clip()))
    (tmp_path / "own/a/3.png").write_bytes(b"")
    assert evaluate(tmp_path / "own")["ao"] > 0.6
    rows = (tmp_path / "out/asrf-lite/a.txt").read_text().split()
    assert rows[2] == rows[3] != rows[4]


def test_a_mistake_in_a_later_tracker_stops_the_run_before_it_starts(cli, otb, tmp_path):
    options = "--tracker", "asrf-lite", "--tracker", "hybird", "--out", tmp_path / "out"
    assert "unknown tracker" in cli.fails("evaluate", otb, *options)
    assert not (tmp_path / "out").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="SIGTERM cannot be caught there")
def test_a_second_run_waits_its_turn_and_sigterm_ends_it(otb, tmp_path):
    command = [sys.executable, "-m", "followspot", "evaluate", otb, "--out", tmp_path / "out"]
    with (
        locked(tmp_path / "out/hybrid"),
        subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as second,
    ):
        try:
            assert "waiting for another run" in second.stderr.readline()
        finally:
            second.send_signal(signal.SIGTERM)
        assert second.stderr.read() == "followspot: interrupted\n" and second.wait() == 130
    assert not (tmp_path / "out/hybrid").exists()
