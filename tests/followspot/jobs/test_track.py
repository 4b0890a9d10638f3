import numpy as np
import pytest

import followspot
from followspot import InputError, Tracks
from followspot.boxes import overlap
from followspot.footage.video import Video
from followspot.jobs.following import Follower
from followspot.outputs.claims import claimed, unused_csv
from tests.miniatures import truth, write_frames, write_video
from tests.tracks import blackout_clip


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_both_ways_gives_a_row_before_the_box_too(video, clip):
    tracks = followspot.track(video, f"20:{clip[20][1]}", both_ways=True, start=2, end="0.9s")
    assert tracks[0].frames.tolist() == list(range(2, 27))
    assert tracks[0].times == pytest.approx(tracks[0].frames / 30, abs=1e-4)
    assert overlap(tracks[0].boxes, truth(clip)[2:27]).min() > 0.5
    assert tracks[0].frames[tracks[0].scores == 1].tolist() == [20]


def test_a_further_box_changes_only_the_frames_between_its_neighbours(video, clip):
    boxes = {frame: clip[frame][1] for frame in (3, 10, 20, 27)}
    before, after = (
        followspot.track(video, {0: boxes | extra}, both_ways=True)[0]
        for extra in ({}, {15: np.add(clip[15][1], 3)})
    )
    changed = before.frames[before.records != after.records]
    assert (changed.min(), changed.max()) == (11, 19)


@pytest.mark.parametrize(
    ("option", "frames"), [([], range(5, 12)), (["--both-ways"], range(3, 12))]
)
def test_a_file_gives_starts_ends_and_names(cli, video, clip, tmp_path, option, frames):
    text = f"frame,target,x,y,w,h,name\n2,4,,,,,\n5,4,{clip[5][1]},fish\n12,4,,,,,\n"
    (given := tmp_path / "given.csv").write_text(text)
    cli("track", video, "--boxes", given, "--box", "25:5,5,40,40", "--render", "a.mp4", *option)
    tracks = Tracks.read("boxes.csv")
    assert tracks.names == {4: "fish"} and list(tracks) == [4, 5]
    assert tracks[4].frames.tolist() == list(frames)
    cli("render", video, "boxes.csv", "--out", "b.mp4")
    for live, saved in zip(Video(tmp_path / "a.mp4"), Video(tmp_path / "b.mp4"), strict=True):
        assert (live.image == saved.image).all()
    assert "is the input" in cli.fails("track", video, "--boxes", given, "--out", given)
    assert given.read_text() == text


def test_track_ends_with_the_doubtful_stretches(cli, clip, tmp_path):
    write_video(tmp_path / "a.mp4", blackout_clip()[:24])
    last = cli("track", "a.mp4", "--box", clip[0][1]).splitlines()[-1]
    assert last.startswith("  target 0, frames 18-23 (0:00.60-0:00.77): lost")


@pytest.mark.parametrize("option", [[], ["--both-ways", "--box=0@5:150,150,50,40"]])
def test_a_damaged_frame_is_lost_and_a_folder_takes_its_rate(cli, clip, tmp_path, option):
    write_frames(tmp_path / "frames", clip[:6], "{}.jpg", first=0)
    (tmp_path / "frames/3.jpg").write_bytes(b"broken")
    assert "damaged frame" in cli("track", "frames", "--box", clip[0][1], "--fps", 2, *option)
    track = Tracks.read("boxes.csv")[0]
    assert track.at(3).lost and not track.at(2).lost
    assert track.times.tolist() == [0, 0.5, 1, 1.5, 2, 2.5]
    assert "--fps 2" in cli.fails("convert", "frames", "boxes.csv", "--to=paths", "--out=p.csv")


def test_standard_output_gets_the_table_and_nothing_else(cli, video, tmp_path):
    lines = cli("track", video, "--box", "(5, 5, 40, 40)", "--end", 3, "--out", "-").splitlines()
    assert [line.split(",")[0] for line in lines] == ["frame", "0", "1", "2"]
    assert not list(tmp_path.iterdir())


def test_two_runs_never_share_a_file(cli, video, tmp_path):
    (tmp_path / "busy.csv").write_text("kept")
    with unused_csv(), claimed(tmp_path / "busy.csv"):
        assert "boxes-2.csv" in cli("track", video, "--box=5,5,40,40", "--end", 2)
        assert "another run" in cli.fails("track", video, "--box=5,5,40,40", "--out", "busy.csv")
    assert (tmp_path / "busy.csv").read_text() == "kept"


def test_stopping_on_the_way_back_keeps_the_forward_rows(video, monkeypatch):
    from followspot.cli import main

    def step(self, frame, original=Follower.step):
        if self.direction < 0:
            raise KeyboardInterrupt
        return original(self, frame)

    monkeypatch.setattr(Follower, "step", step)
    assert main(["track", str(video), "--box=25:5,5,40,40", "--both-ways"]) == 130
    assert Tracks.read("boxes.csv")[0].frames.tolist() == [25, 26, 27, 28, 29]


@pytest.mark.parametrize(
    ("boxes", "cause"),
    [
        ([], "no box"),
        (None, "four numbers"),
        ({0: {3: None}}, "an end, but no box"),
        ({0: {-1: (1, 1, 9, 9)}}, "whole number"),
        ("missing.csv", "cannot read"),
    ],
)
def test_bad_boxes_are_an_input_error(video, boxes, cause):
    with pytest.raises(InputError, match=cause):
        followspot.track(video, boxes)


def test_importing_followspot_loads_no_job(python):
    code = "import sys, followspot; print({'av', 'bottle', 'tqdm'} & set(sys.modules))"
    assert python("-c", code) == "set()\n"
