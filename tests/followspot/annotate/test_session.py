import json
import os
import time
from http.client import HTTPConnection

import numpy as np
import pytest

import followspot
from followspot import Group, InputError, Tracks
from followspot.annotate.commands import open_session
from followspot.annotate.edits import perform
from followspot.annotate.server import Site
from followspot.jobs.following import Follower
from tests.miniatures import truth
from tests.tracks import track_of


@pytest.fixture
def table(tmp_path):
    return tmp_path / "boxes.csv"


@pytest.fixture
def opened(video, table):
    return lambda tracker=None: open_session(video, table, None, None, tracker, {})


@pytest.fixture
def steps(monkeypatch):
    """The frames that any tracker is given."""
    numbers = []

    def step(self, frame, *known, original=Follower.step):
        numbers.append(frame.number)
        return original(self, frame, *known)

    monkeypatch.setattr(Follower, "step", step)
    return numbers


def settle(session):
    while session.progress() is not None:
        time.sleep(0.005)
    assert not session.runner.problem and not session.pending
    return session.tracks


def do(session, action, frame=0, **details):
    perform(session, json.loads(json.dumps({"action": action, "frame": frame, **details})))
    return settle(session)


def test_a_correction_tracks_only_its_stretch_and_gives_the_rows_of_track(
    opened, video, table, clip, steps
):
    with opened() as session:
        do(session, "box", 5, box=clip[5][1])
        before = do(session, "box", 20, target=0, box=clip[20][1])
        steps.clear()
        do(session, "box", 12, target=0, box=clip[12][1])
        assert sorted(steps) == sorted([*range(6, 20), 12])
        assert (do(session, "undo")[0].records == before[0].records).all()
        do(session, "redo")
        do(session, "end", 26, target=0)
        do(session, "name", target=0, name="=fish")
        assert len(steps) == 15
    again = table.with_name("again.csv")
    followspot.track(video, table.with_suffix(".given.csv"), both_ways=True).write(again)
    assert table.read_text() == again.read_text()


def test_opening_again_goes_on_and_follows_edits_by_hand(opened, table, clip, steps):
    with opened() as session:
        do(session, "box", 10, box=clip[10][1])
        with pytest.raises(InputError, match=r"another run is writing .*/boxes\.csv"):
            opened()
    tracks, given = Tracks.read(table), table.with_suffix(".given.csv")
    tracks[0].boxes[3] = 1, 2, 30, 40
    tracks.write(table)
    steps.clear()
    with opened() as session:
        assert do(session, "end", 1, target=0)[0].at(3).box == (1, 2, 30, 40) and not steps
    given.write_text(given.read_text() + f"25,0,{clip[25][1]},\n")
    os.utime(table, (0, 0))
    with opened() as session:
        settle(session)
    assert min(steps) == 10 and Tracks.read(table)[0].at(25).score == 1


def test_unfinished_rows_are_saved_as_lost_and_tracked_next_time(opened, table, clip, monkeypatch):
    with monkeypatch.context() as patch, opened() as session:
        patch.setattr(Group, "update", lambda *arguments: 1 / 0)
        perform(session, {"action": "box", "frame": 27, "box": list(clip[27][1])})
    assert np.flatnonzero(~Tracks.read(table)[0].lost).tolist() == [27]
    with opened() as session:
        assert not settle(session)[0].lost.any()


def test_a_table_from_track_opens_as_it_is(opened, video, table, clip, steps):
    followspot.track(video, {"fish": clip[4][1]}, start=4, end=20).write(table)
    before = table.read_text()
    steps.clear()
    with opened() as session:
        assert session.work.cues.marks == {0: {3: None, 4: clip[4][1], 20: None}}
        do(session, "name", target=0, name="nemo")
    assert table.read_text() == before.replace("fish", "nemo") and not steps


def test_a_table_with_other_columns_is_not_overwritten(opened, table):
    table.write_text("frame,x,y,w,h,notes\n0,1,1,9,9,mine\n")
    with pytest.raises(InputError, match="columns of its own"):
        opened()
    assert [path.name for path in table.parent.iterdir()] == ["boxes.csv"]


def test_another_tracker_tracks_all_again_and_can_be_undone(opened, clip):
    with opened("asrf-lite") as session:
        first = do(session, "box", 15, box=clip[15][1])[0].records
        assert (do(session, "tracker", name="hybrid")[0].records != first).any()
        assert (do(session, "undo")[0].records == first).all()
        assert session.work.tracker == "asrf-lite"


def test_a_run_leaves_an_object_to_the_target_that_has_it(opened, table, clip):
    boxes = truth(clip)
    boxes[:10] = 5, 5, 40, 40  # by hand, this target has the fish only from frame 10
    Tracks({0: track_of(boxes)}).write(table)
    with opened() as session:
        lost = do(session, "box", 2, box=clip[2][1])[1].lost
    assert not lost[:10].any() and lost[10:].mean() > 0.8


def test_quick_edits_end_in_the_rows_of_the_last(opened, video, clip):
    with opened() as session:
        for frame in (15, 3, 27, 9, 21):
            target = None if frame == 15 else 0
            box = list(clip[frame][1])
            perform(session, {"action": "box", "frame": frame, "target": target, "box": box})
        expected = followspot.track(video, session.work.cues, both_ways=True)
        assert (settle(session)[0].records == expected[0].records).all()


def test_only_the_page_is_answered(opened):
    with opened() as session, (site := Site(session, picking=False)).serving(0) as (_, port):

        def status(path, body=None, **headers):
            connection = HTTPConnection("127.0.0.1", port)
            headers["Content-Type"] = "application/json"
            connection.request("POST" if body else "GET", path, body and json.dumps(body), headers)
            with connection.getresponse() as response:
                return response.status

        own = f"/{site.token}"
        box = {"action": "box", "frame": 0, "box": [1, 1, 9, 9]}
        assert status(f"{own}/") == status(f"{own}/api/picture/3/2", Host="localhost:1") == 200
        assert status("/") == status("/wrong/api/state") == 403
        assert status(f"{own}/api/state", Host="other.example") == 403
        assert status(f"{own}/api/edit", box, Origin="http://other.example") == 403
        assert status(f"{own}/server.py") == 404 and status(f"{own}/api/picture/30/1") == 400
        for wrong in ({"box": [900, 1, 9, 9]}, {"frame": -1}, {"target": 3}, {"action": "tracker"}):
            assert status(f"{own}/api/edit", box | wrong) == 400
        assert not session.work.cues.marks
