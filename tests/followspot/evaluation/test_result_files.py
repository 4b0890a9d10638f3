import numpy as np
import pytest

from followspot import InputError
from followspot.datasets.sequence import Sequence
from followspot.evaluation.result_files import ResultFolder
from tests.followspot.datasets.test_own import ABSENT, BOXES, OURS, text_of

ROW = "{i},0,0,{x},{y},{w},{h},1,0,1"


@pytest.fixture
def read(tmp_path):
    def boxes(file, text, name="Boy", kind="otb", length=6):
        (tmp_path / file).write_text(text)
        sequence = Sequence(name, name.partition("-")[0], [], BOXES[:length], kind, origin=1)
        (run,) = ResultFolder(tmp_path, "ope").read(sequence)
        return run.boxes

    return boxes


def test_our_csv_is_not_shifted_and_its_lost_boxes_count(read):
    text = text_of(ROW, OURS, "{i},0,0,{x},{y},{w},{h},0,1,1")
    np.testing.assert_equal(read("Boy.csv", text), BOXES)
    np.testing.assert_equal(read("David.csv", text.replace("\n", "\n30")[:-2], "David"), BOXES)
    plain = read("Coke.txt", text_of("{x},{y},{w},{h}"), "Coke")
    np.testing.assert_equal(plain + np.array([1, 1, 0, 0]), BOXES)


def test_a_mot_result_has_no_box_where_it_has_no_row(read):
    boxes = read("Boy.txt", text_of("{n},1,{x},{y},{w},{h},1,1,1", gap=""))
    assert np.isnan(boxes[list(ABSENT)]).all()
    np.testing.assert_equal(np.delete(boxes, ABSENT, 0), np.delete(BOXES, ABSENT, 0))


def test_an_unfinished_csv_is_refused(read):
    with pytest.raises(InputError, match="no row for frame 2"):
        read("Boy.csv", text_of(ROW, OURS, ""))


def test_of_several_targets_the_one_on_the_truth_is_scored(read):
    other = text_of("{i},0,1,200,200,9,9,1,0,1", OURS)
    np.testing.assert_equal(read("Jogging.csv", other + text_of(ROW), "Jogging-2"), BOXES)
    with pytest.raises(InputError, match="starts on the truth"):
        read("Jogging.csv", other, "Jogging-2")


def test_only_monkey_17_may_run_past_its_truth(read):
    text = text_of("{x},{y},{w},{h}")
    assert len(read("monkey-17.txt", text, "monkey-17", "lasot", length=4)) == 4
    with pytest.raises(InputError, match="6 rows"):
        read("monkey-1.txt", text, "monkey-1", "lasot", length=4)
