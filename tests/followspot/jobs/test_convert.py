import csv
import zipfile
from xml.etree import ElementTree

import cv2
import numpy as np
import pytest
import yaml
from pycocotools.coco import COCO

import followspot
from followspot import InputError, Tracks
from tests.tracks import track_of

NAME = 'a <b> & "c"'
BOXES = [[10 + 3 * frame, 20, 40, 30] for frame in range(12)]
TRACKS = Tracks(
    {
        0: track_of(BOXES, [0.9] * 4 + [0.1] * 2 + [0.9] * 6, name="fish"),
        2: track_of([[300, -10, 40, 30]] * 2, name=NAME),  # over a corner of the frame
    }
)
FOUND = [0, 1, 2, 3, 6, 7, 8, 9, 10, 11]


def test_yolo(video, clip, tmp_path):
    followspot.convert(video, TRACKS, tmp_path, to="yolo")
    settings = yaml.safe_load((tmp_path / "data.yaml").read_text())
    assert settings["names"] == {0: NAME, 1: "fish"}
    for split, frames in (("train", FOUND[:8]), ("val", FOUND[8:])):
        for folder in (tmp_path / settings[split], tmp_path / "labels" / split):
            assert sorted(int(path.stem[-6:]) for path in folder.iterdir()) == frames
    labels = np.loadtxt(tmp_path / "labels/train/clip_000001.txt") * [1, 320, 240, 320, 240]
    assert labels == pytest.approx(np.array([[1, 33, 35, 40, 30], [0, 310, 10, 20, 20]]), abs=1e-3)
    image = cv2.imread(tmp_path / "images/val/clip_000011.jpg", cv2.IMREAD_COLOR_RGB)
    assert np.argmin([np.abs(image - 1.0 * frame).mean() for frame, _ in clip]) == 11
    with pytest.raises(InputError, match="new or empty folder"):
        followspot.convert(video, TRACKS, tmp_path, to="yolo")


def test_coco(video, tmp_path):
    followspot.convert(video, TRACKS, tmp_path / "set", to="coco", every=3, val=0)
    coco = COCO(tmp_path / "set/annotations/instances_train.json")
    fish = coco.loadAnns(coco.getAnnIds(catIds=coco.getCatIds(["fish"])))
    assert [label["bbox"] for label in fish] == [BOXES[frame] for frame in FOUND[::3]]
    files = {path.name for path in (tmp_path / "set/images/train").iterdir()}
    assert {coco.imgs[label["image_id"]]["file_name"] for label in fish} == files


def test_cvat_is_told_where_a_target_is_outside(video, tmp_path):
    followspot.convert(video, TRACKS, tmp_path / "a.xml", to="cvat")
    root = ElementTree.parse(tmp_path / "a.xml").getroot()
    fish, other = root.findall("track")
    assert (
        [name.text for name in root.iter("name")] == [other.get("label"), "fish"] == [NAME, "fish"]
    )
    frames = [[int(b.get("frame")) for b in fish if b.get("outside") == flag] for flag in "01"]
    assert frames == [FOUND, [4, 12]]
    assert [float(fish[1].get(edge)) for edge in ("xtl", "ytl", "xbr", "ybr")] == [13, 20, 53, 50]


def test_mot_names_its_classes(video, tmp_path):
    followspot.convert(video, TRACKS, tmp_path / "a.zip", to="mot")
    with zipfile.ZipFile(tmp_path / "a.zip") as archive:
        assert archive.read("gt/labels.txt").decode() == f"{NAME}\nfish\n"
        table = np.loadtxt(archive.open("gt/gt.txt"), delimiter=",")
    assert table[0].tolist() == [1, 1, *BOXES[0], 1, 2, 1]
    assert (table[table[:, 1] == 1, 0] - 1).tolist() == FOUND


def test_paths_are_in_the_users_units(cli, video, tmp_path):
    TRACKS.write(table := tmp_path / "a.csv")
    text = cli("convert", video, table, "--to=paths", "--scale=0.5", "--target=0", "--out=-")
    rows = list(csv.DictReader(text.splitlines()))
    assert [int(row["frame"]) for row in rows] == FOUND
    assert [float(row["speed"]) for row in rows] == pytest.approx([45] * 10, rel=1e-3)
    last = [float(rows[-1][key]) for key in ("x", "y", "vx", "vy", "distance")]
    assert last == pytest.approx([31.5, 17.5, 45, 0, 12], abs=0.01)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--to voc", "choose from yolo"),
        ("--to mot --scale 2", "only for paths"),
        ("--to paths --scale nan", "scale must be"),
        ("--to yolo --val 20", "val must be"),
        ("--to paths", "is the input"),
        ("--to coco", "new or empty folder"),
    ],
)
def test_bad_input_gets_one_line_and_loses_nothing(cli, video, tmp_path, options, cause):
    TRACKS.write(table := tmp_path / "a.csv")
    before = table.read_bytes()
    assert cause in cli.fails("convert", video, table, "--out", table, *options.split())
    assert table.read_bytes() == before
