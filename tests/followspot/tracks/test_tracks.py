import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from followspot import Box, Estimate, InputError, Tracks
from followspot.tracks.cues import Cues, Stretch
from followspot.tracks.doubts import DoubtFinder, summary
from followspot.tracks.joining import join
from followspot.tracks.names import checked_name
from followspot.tracks.rows import Reason, Row
from followspot.tracks.smoothing import smooth
from tests.tracks import track_of

BOX = Box(10, 20, 30, 40)
names = st.text(st.characters(categories=["L", "N", "P", "S", "Zs"]), max_size=8).map(checked_name)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("tables") / "table.csv"


@given(names | st.sampled_from(["=1+1", "'=x", 'a,"b"', "1,5", "-"]), st.floats(0, 1))
def test_tracks_and_cues_come_back_from_their_files(path, name, score):
    row = Row.tracked(Estimate(Box(1 / 3, -2, 9.999, 7), score, 0, lost=score < 0.5))
    tracks = Tracks({3: track_of([row.box] * 2, row.score, name=name), 0: track_of([BOX])})
    tracks.write(path)
    assert Tracks.read(path).at(1) == {3: row} and Tracks.read(path)[3].name == name
    assert row.score < 1  # which is kept for the user's boxes
    assert not path.read_text("utf-8").splitlines()[2].split(",")[-1].startswith("=")
    cues = Cues({2: {5: Box(1.25, 2, 3, 4), 9: None}}).naming(2, name)
    cues.write(path)
    assert Cues.read(path) == cues


def test_a_table_edited_by_hand_is_read(path):
    path.write_text("Frame;x;y;Width;Height;note\n2;1,5;2;3;4;ok\n0;5;6;7;8\n1;;;;\n")
    (track,) = Tracks.read(path).values()
    assert track.boxes.tolist() == [[5, 6, 7, 8], [5, 6, 7, 8], [1.5, 2, 3, 4]]
    assert track.lost.tolist() == [False, True, False] and track.scores.tolist() == [1, 0, 1]


@pytest.mark.parametrize(
    ("reader", "text", "cause"),
    [
        (Tracks, "frame,x,y,w,h\n0,1,1,5,5\n0,1,1,6,6", "line 3 .* two rows for frame 0"),
        (Tracks, "frame,x,y,w,h\n0,1,1,-5,5", "line 2 .* above 0"),
        (Tracks, "frame,x,y,w,h,score\n0,1,1,5,5,97", "from 0 to 1"),
        (Tracks, "frame,target,x,y,w,h,name\n0,0,1,1,5,5,a\n1,0,1,1,5,5,b", "both 'a' and 'b'"),
        (Cues, "frame,x,y,w,h,score,lost\n0,1,1,5,5,1,0", "holds tracked boxes"),
        (Cues, "frame,x,y,w,h\n0,1,1,5,5\n0,9,9,5,5", "two rows for frame 0"),
        (Cues, "x,y,w,h\n1,1,5,5", "no column for 'frame'"),
    ],
)
def test_a_wrong_table_is_refused_with_its_cause(path, reader, text, cause):
    path.write_text(text)
    with pytest.raises(InputError, match=cause):
        reader.read(path)


def test_names_stand_for_targets_where_there_are_no_numbers(path):
    path.write_text("name,frame,x,y,w,h\ncat,0,10,20,30,40\ndog,0,10,20,30,40\ncat,7,,,,\n")
    assert Cues.read(path) == Cues.of({"cat": {0: BOX, 7: None}, "dog": {0: BOX}})


def test_an_end_stops_tracking_from_either_side():
    cues = Cues.of({0: {2: None, 5: BOX, 8: None, 12: None, 14: BOX, 15: BOX}})
    stretches = [stretch.frames for stretch in cues.stretches(range(20))]
    assert stretches == [range(3, 5), range(6, 8), range(13, 14), range(16, 20)]


@given(st.lists(st.sampled_from([0.1, 0.6, 0.9, 0.9, 0.9, 0.9]), min_size=1, max_size=60))
def test_doubts_are_the_same_live_and_saved_and_miss_no_row(scores):
    tracks, live = Tracks({0: track_of([BOX] * len(scores), scores, rate=10)}), DoubtFinder()
    for entry in tracks.by_frame():
        live.add(*entry)
    assert live.doubts == tracks.doubts()
    listed = {frame for doubt in live.doubts for frame in doubt.frames}
    assert listed >= set(np.flatnonzero(np.array(scores) < 0.8))


def test_a_doubt_is_listed_with_its_frames_times_and_reasons():
    tracks = Tracks({0: track_of([BOX] * 5, [1, 0.6, 0.9, 0.1, 0.9], name="cat")})
    assert summary(tracks.doubts(), tracks.names)[1:] == [
        "  target 0 (cat), frames 1-3 (0:00.03-0:00.10): lost, low score"
    ]


def joined(forward, backward, truth, scores=(0.9, 0.9)):
    stretch = Stretch(0, range(1, len(truth) - 1), Box(*truth[0]), Box(*truth[-1]))
    runs = (
        track_of(run[1:-1], score, first=1)
        for run, score in zip((forward, backward), scores, strict=True)
    )
    return join(stretch, *runs)


TRUTH = np.array([[4.0 * frame, 50, 40, 40] for frame in range(42)])


def astray(frames):
    boxes = TRUTH.copy()
    boxes[frames, 1] += 100
    return boxes


def test_a_run_that_misses_the_far_box_gives_way_however_sure_it_is():
    track = joined(astray(slice(30, None)), astray(slice(10)), TRUTH, (0.99, 0.85))
    assert track.boxes == pytest.approx(TRUTH[1:-1]) and not track.doubtful.any()


def test_runs_that_never_meet_change_over_where_they_score_best_and_are_doubted():
    falling = np.where(np.arange(1, 41) < 15, 0.95, 0.85)
    track = joined(astray(slice(15, None)), astray(slice(15)), TRUTH, (falling, 0.9))
    assert track.boxes == pytest.approx(TRUTH[1:-1])
    assert track.at(20).reason is Reason.DISPUTED


def test_drift_is_taken_out():
    drift = np.linspace(0, 1, len(TRUTH))[:, None] * [8, 0, 0, 0]
    track = joined(TRUTH + drift, TRUTH + drift[::-1], TRUTH)
    assert np.abs(track.boxes - TRUTH[1:-1]).max() < 2  # both runs are 4 off in the middle


@given(st.lists(st.floats(0.01, 0.2), min_size=2, max_size=30), st.floats(0, 1))
def test_smoothing_keeps_a_steady_motion_exact(steps, width):
    times = np.cumsum(steps)
    values = 5 + times[:, None] * [3, -2]
    smoothed, rates = smooth(times, values, width)
    assert smoothed == pytest.approx(values) and np.allclose(rates, [3, -2], atol=1e-4)
