import json
import shutil

import numpy as np
import pytest

from followspot.datasets import ilsvrc
from followspot.datasets.coco import read_coco
from followspot.datasets.layouts import read_benchmark
from followspot.datasets.vot import is_otb_copy, read_vot
from tests import miniatures
from tests.miniatures import short_clip, truth, write_rows


def by_name(benchmark):
    return {sequence.name: sequence for sequence in benchmark.sequences}


def test_otb_special_cases(tmp_path):
    clip = short_clip(length=8)
    miniatures.otb(tmp_path, "David", clip, first=300)
    miniatures.otb(tmp_path, "Tiger1", clip)
    for name in ("Jogging", "Human4"):
        for target in (1, 2):
            miniatures.otb(tmp_path, name, clip, truth_name=f"groundtruth_rect.{target}.txt")
    (tmp_path / "Human4/groundtruth_rect.1.txt").write_text("")
    benchmark = read_benchmark(tmp_path)
    sequences = by_name(benchmark)
    assert list(sequences) == ["David", "Human4", "Jogging-1", "Jogging-2", "Tiger1"]
    assert benchmark.label == "partial: 5 of the 100 sequences of OTB-2015"
    assert all(sequence.has_frames for sequence in sequences.values())
    np.testing.assert_equal(sequences["David"].boxes, truth(clip))
    np.testing.assert_equal(sequences["Tiger1"].boxes, truth(clip)[5:])
    assert sequences["Tiger1"].frames[0].name == "0006.jpg"
    assert sequences["Jogging-2"].attributes == {
        "occlusion",
        "deformation",
        "out-of-plane rotation",
    }
    assert list(by_name(read_benchmark(tmp_path, "TB-50"))) == ["David", "Human4"]


@pytest.mark.parametrize(("images", "tag"), [("color", "tag"), (".", "label")])
def test_vot_layouts_and_years(tmp_path, images, tag):
    root = miniatures.vot(tmp_path / "vot2016/sequences", ["bag", "mine"], images, tag)
    benchmark = read_benchmark(root.parent)
    assert benchmark.label == "partial: 1 of the 60 sequences of VOT2016, and 1 from elsewhere"
    bag = benchmark.sequences[0]
    assert bag.has_frames and bag.frame_size == (320, 240) and bag.attributes == {"occlusion"}
    np.testing.assert_equal(bag.boxes, truth(short_clip()))
    assert read_benchmark(root, year=2017).year == 2017


def test_vot_copies_of_otb_go_by_vots_own_names(tmp_path):
    root = miniatures.vot(tmp_path, ["crossing", "pedestrian1", "car1", "woman", "singer3"])
    assert [s.name for s in read_vot(root).sequences if not is_otb_copy(s)] == [
        "crossing",
        "singer3",
    ]


def test_got10k_split_with_a_missing_folder_is_partial(tmp_path):
    root = miniatures.got10k(tmp_path / "val", ["GOT-10k_Val_000001", "GOT-10k_Val_000002"])
    shutil.rmtree(root / "GOT-10k_Val_000002")
    write_rows(root / "GOT-10k_Val_000001/absence.label", [0, 0, 1, 0, 0, 0])
    benchmark = read_benchmark(tmp_path)
    assert benchmark.label == "partial: 1 of the 180 sequences of GOT-10k val"
    assert np.flatnonzero(~benchmark.sequences[0].visible).tolist() == [2]


def test_own_videos_and_folders(tmp_path):
    clip = short_clip()
    miniatures.write_video(tmp_path / "a v1.2.MP4", clip)
    miniatures.write_frames(tmp_path / "b", clip, "shot{}.png", first=8)
    for name in ("a v1.2.csv", "b/truth.txt"):
        write_rows(tmp_path / name, truth(clip))
    benchmark = read_benchmark(tmp_path)
    assert sorted(by_name(benchmark)) == ["a v1.2", "b"] and not benchmark.partial
    for sequence in benchmark.sequences:
        assert np.abs(list(sequence.images())[5].astype(int) - clip[5][0]).mean() < 4
    write_rows(tmp_path / "a v1.2.csv", truth(clip)[:4])
    with pytest.raises(ValueError, match=r"6 frames, but .* 4 rows"):
        read_benchmark(tmp_path)
    write_rows(tmp_path / "a v1.2.csv", truth(clip))
    write_rows(tmp_path / "b/truth.txt", truth(clip)[:5])
    with pytest.raises(ValueError, match=r"6 frames, but .* 5 rows"):
        read_benchmark(tmp_path)


def test_a_wrong_layout_says_what_was_found_and_expected(tmp_path):
    (tmp_path / "OTB100.zip").touch()
    with pytest.raises(ValueError, match=r"found OTB100.zip; expected NAME/groundtruth_rect"):
        read_benchmark(tmp_path)


def test_ilsvrc_tracks_and_cached_index(tmp_path, monkeypatch):
    root = miniatures.ilsvrc(tmp_path, videos=2)
    first, second, *_ = sequences = ilsvrc.read_ilsvrc(root)
    assert len(sequences) == 4 and first.video == second.video and first.has_frames
    np.testing.assert_equal(np.delete(first.boxes, 2, 0), np.delete(truth(short_clip()), 2, 0))
    assert not first.visible[2]
    assert (
        second.boxes.tolist() == [[10, 20, 30, 40]] * 2 and second.frames[0].name == "000003.JPEG"
    )
    with monkeypatch.context() as patch:
        patch.delattr(ilsvrc, "_index_video")
        assert len(ilsvrc.read_ilsvrc(root)) == 4
    shutil.rmtree(next(root.glob("Annotations/VID/train/*/*1")))
    assert len(ilsvrc.read_ilsvrc(root)) == 2


@pytest.mark.parametrize(("subset", "count"), [("OTB-2015", 100), ("OTB-2013", 51), ("TB-50", 50)])
def test_real_otb_subsets(reference, subset, count):
    benchmark = read_benchmark(reference / "otb/truth", subset)
    assert (benchmark.label, len(benchmark.sequences)) == (subset, count)


def test_real_uav123(reference):
    benchmark = read_benchmark(reference / "uav123")
    assert benchmark.label == "UAV123" and sum(map(len, benchmark.sequences)) == 112_578
    sequences = by_name(benchmark)
    for line in (reference / "uav123/uav123_infos.txt").read_text().splitlines()[1:]:
        folder, truth_file, first, last = line.split(",")
        frames = sequences[truth_file.split("/")[-1][:-4]].frames
        assert frames[0] == reference / "uav123" / folder / f"{int(first):06d}.jpg"
        assert frames[-1].stem == f"{int(last):06d}"
    assert not sequences["bird1_1"].visible.all() and "fast motion" in sequences["bike1"].attributes


def test_real_samples(reference):
    assert read_benchmark(reference / "otb/original").sequences[0].has_frames
    assert read_benchmark(reference / "got10k").sequences[0].frame_size == (1280, 720)
    assert read_benchmark(reference / "vot2018").label == "VOT2018"
    lasot = read_benchmark(reference / "lasot", "all")
    assert lasot.partial and [sequence.has_frames for sequence in lasot.sequences] == [True, True]
    assert list(by_name(read_benchmark(reference / "lasot"))) == ["airplane-1"]


@pytest.mark.parametrize("rows", [4, 9])
def test_a_truth_that_does_not_match_its_frames_names_both_counts(tmp_path, rows):
    for name in ("Diving", "Dog"):
        miniatures.otb(tmp_path, name, short_clip())
        miniatures.write_rows(tmp_path / name / "groundtruth_rect.txt", np.ones((rows, 4)))
    name = "Dog" if rows < 6 else "Diving"  # Diving is published with spare frames
    with pytest.raises(ValueError, match=f"{name} has 6 frames, but its truth has {rows} rows"):
        read_benchmark(tmp_path).with_frames()


def test_pysots_copies_of_otbs_folders(tmp_path):
    for folder in ("Jogging-1", "Jogging-2", "Human4-2"):
        for target in (1, 2):
            name = f"groundtruth_rect.{target}.txt"
            miniatures.otb(tmp_path, folder, short_clip(target), truth_name=name)
    sequences = by_name(read_benchmark(tmp_path))
    assert list(sequences) == ["Human4", "Jogging-1", "Jogging-2"]
    for name, target in zip(sequences, (2, 1, 2), strict=True):
        np.testing.assert_equal(sequences[name].boxes, truth(short_clip(target)))


def test_coco_with_numbers_as_text(tmp_path):
    objects = [
        {"image_id": "1", "bbox": [str(n), "2", "3.5", "4"], "iscrowd": flag}
        for n, flag in enumerate(["0", "1", 0, True])
    ]
    content = {"images": [{"id": 1, "file_name": "a.jpg"}], "annotations": objects}
    (path := tmp_path / "coco.json").write_text(json.dumps(content))
    assert [item.box for item in read_coco(path, tmp_path)[1]] == [(0, 2, 3.5, 4), (2, 2, 3.5, 4)]
    path.write_text("[" * 100_000)
    with pytest.raises(ValueError, match="nested too deeply"):
        read_coco(path, tmp_path)
