import json
import struct

import numpy as np
import pytest

from tests import miniatures
from tests.miniatures import short_clip, truth, write_rows

OTB_100 = {
    "KCF": (0.477, 0.695),
    "SiamFC_3s": (0.582, 0.770),
    "MDNet": (0.678, 0.909),
    "ECO": (0.691, 0.910),
    "SiamRPN++": (0.696, 0.905),
}
# The challenge's EAO, accuracy and robustness, then vot-toolkit 0.9's EAO without image sizes.
VOT_2015 = {
    "MDNet": (0.38, 0.60, 0.69, 0.3702),
    "DeepSRDCF": (0.32, 0.56, 1.05, 0.3155),
    "srdcf": (0.29, 0.56, 1.24, 0.2830),
}
ONE_BASED = truth(short_clip(length=8)) + np.array([1, 1, 0, 0])


@pytest.fixture
def score(cli, tmp_path):
    def run(*arguments):
        cli("score", *arguments, "--out", tmp_path / "out")
        return json.loads((tmp_path / "out/summary.json").read_text())

    return run


@pytest.fixture
def otb(tmp_path):
    for name in ("Boy", "Tiger1"):
        miniatures.otb(tmp_path / "otb", name, short_clip(length=8))
    miniatures.otb(
        tmp_path / "otb", "Jogging", short_clip(length=8), truth_name="groundtruth_rect.2.txt"
    )
    return tmp_path / "otb"


def test_published_otb_figures(score, reference):
    summary = score(reference / "otb/truth", reference / "otb/results")
    for name, figures in OTB_100.items():
        assert (summary[name]["success_auc"], summary[name]["precision"]) == pytest.approx(
            figures, abs=0.001
        )
        assert summary[name]["benchmark"] == "OTB-2015" and len(summary[name]["by_attribute"]) == 11
    gaps = {name: summary[name]["difference"] for name in ("KCF", "SiamRPN++")}
    assert gaps["KCF"]["high"] < 0 and gaps["SiamRPN++"]["low"] < 0 < gaps["SiamRPN++"]["high"]


def test_published_vot_figures(score, reference):
    summary = score(reference / "vot2015", reference / "vot2015/results")
    for name, (*figures, toolkit) in VOT_2015.items():
        ours = [summary[name][key] for key in ("eao", "accuracy", "robustness")]
        assert ours == pytest.approx(figures, abs=0.01) and ours[0] == pytest.approx(
            toolkit, abs=0.001
        )
        assert "not clipped" in summary[name]["notes"][0]


def test_other_toolkits_names_and_lengths(score, otb, tmp_path):
    for folder, jogging, skipped in (("got", "Jogging.2", 0), ("<i>py", "jogging_2", 5)):
        for name, rows in (
            ("Boy", ONE_BASED),
            (jogging, ONE_BASED),
            ("Tiger1", ONE_BASED[skipped:]),
        ):
            write_rows(tmp_path / "results" / folder / f"{name}.txt", rows, "\t")
    write_rows(tmp_path / "results/got/times/Boy_time.txt", [0.5] * 8)
    summary = score(otb, tmp_path / "results")
    assert [(s["sequences"], s["ao"], s.get("fps")) for s in summary.values()] == [
        (3, 1, None),
        (3, 1, 2),
    ]
    page = (tmp_path / "out/report.html").read_text()
    assert "&lt;i&gt;py" in page and "<i>py" not in page and "http" not in page


def test_missing_results_make_a_partial_score_and_short_ones_an_error(score, cli, otb, tmp_path):
    write_rows(tmp_path / "a/Boy.txt", ONE_BASED + np.array([100, 0, 0, 0]))
    (scores,) = score(otb, tmp_path / "a").values()
    assert scores["sequences"] == 1 and "Jogging-2, Tiger1" in scores["notes"][0]
    assert (tmp_path / "out/report.html").read_text().count("data:image/jpeg") == 1
    write_rows(tmp_path / "a/Boy.txt", ONE_BASED[:7])
    assert "has 7 rows, but Boy has 8" in cli.fails("score", otb, tmp_path / "a", "--out", tmp_path)
    assert "expected files like" in cli.fails("score", otb, otb, "--out", tmp_path)


def test_the_vot_toolkits_binary_results(score, tmp_path):
    root = miniatures.vot(tmp_path / "vot", ["bag"])
    rows = [struct.pack("<BI", 0, 1), struct.pack("<B4f", 1, *short_clip()[1][1])]
    rows += [struct.pack("<BI", 0, code) for code in (2, 0, 0, 0)]
    (folder := tmp_path / "theirs/baseline/bag").mkdir(parents=True)
    (folder / "bag_001.bin").write_bytes(struct.pack("<hI", 1, 6) + b"".join(rows))
    write_rows(folder / "bag_001_time.value", [0.25] * 3)
    scores = score(root, tmp_path / "theirs")["theirs"]
    assert (scores["failures"], scores["fps"]) == (1, 4) and "--year" in scores["notes"][0]
