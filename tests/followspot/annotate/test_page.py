"""The real commands, with their page in Chromium."""

import subprocess
import sys
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from benchmarks.browser import CHROMIUM, chromium, drag, go_to, wait_for_frame, wait_until_saved
from followspot import Tracks
from followspot.boxes import overlap
from followspot.tracks.cues import Cues
from tests.miniatures import truth, write_video
from tests.tracks import HIDDEN, blackout_clip

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
SIZE = 320, 240
NAME = "<img src=x onerror=alert(1)>"
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def page():
    with chromium(900, 600) as page:
        yield page


@contextmanager
def running(page, folder, *arguments):
    """Until the page lets the command finish. It may ask for nothing from elsewhere."""
    command = [sys.executable, "-m", "followspot", *map(str, arguments), "--no-browser"]
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True) as process:
        try:
            address, requests, errors = process.stderr.readline().split()[-1], [], []
            page.goto("about:blank")  # or the last test's page could still make a request
            page.on("request", lambda request: requests.append(request.url))
            page.on("pageerror", lambda error: errors.append(error))
            page.goto(address)
            page.wait_for_selector("#stage[data-frame]")
            yield
            expect(page.locator("#farewell")).to_be_visible()
            assert process.wait(60) == 0 and not errors
            assert [url for url in requests if not url.startswith(address)] == []
        finally:
            process.kill()


def test_a_clip_is_annotated_corrected_and_opened_again(page, clip, tmp_path):
    write_video(tmp_path / "a.mp4", blackout_clip())
    table, press = tmp_path / "a-boxes.csv", page.keyboard.press

    def marks():
        return Cues.read(table.with_suffix(".given.csv")).marks

    @contextmanager
    def saved():
        with page.expect_response("**/edit"):
            yield
        page.wait_for_selector("#status:has-text('Saving'), #status:has-text('Saved')")
        wait_until_saved(page)

    with running(page, tmp_path, "annotate", "a.mp4"):
        press("Shift+ArrowRight")
        press("ArrowLeft")
        wait_for_frame(page, 9)
        with saved():
            drag(page, SIZE, clip[9][1])
        assert marks()[0][9] == pytest.approx(clip[9][1], abs=1)
        assert overlap(Tracks.read(table)[0].boxes, truth(clip))[: HIDDEN.start].min() > 0.5

        x, y, w, h = marks()[0][9]
        with saved():
            drag(page, SIZE, (x + w / 2, y + h / 2, -6, 0))  # moves it
        with saved():
            drag(page, SIZE, (x - 6 + w, y + h, 8, 5))  # by its corner
        assert marks()[0][9] == pytest.approx((x - 6, y, w + 8, h + 5), abs=1)
        for _ in range(2):
            with saved():
                press("Control+z")
        assert marks()[0][9] == (x, y, w, h)

        with saved():
            press("r")
            page.keyboard.type(NAME)
            press("Enter")
        expect(page.locator("#doubts")).to_contain_text(f"{NAME}: lost")
        press("j")
        wait_for_frame(page, HIDDEN.start)
        with saved():
            press("e")
        expect(page.locator("#no-doubts")).to_have_text("No stretch is doubtful.")

        go_to(page, 2)
        press("n")
        with saved():
            drag(page, SIZE, (10, 10, 40, 40))
        assert list(marks()) == [0, 1]
        with saved():
            page.locator("#targets .delete").last.click()
        page.click("#finish")
    tracks = Tracks.read(table)
    assert tracks.names == {0: NAME} and tracks[0].frames.tolist() == list(range(HIDDEN.start))

    with running(page, tmp_path, "annotate", "a.mp4"):
        expect(page.locator("#current")).to_have_text(f"{NAME}: your box")
        press(" ")
        wait_for_frame(page, 29)
        lanes = page.locator("#lanes")
        lanes.click(position={"x": lanes.bounding_box()["width"] / 2 + 3, "y": 5})
        wait_for_frame(page, 15)
        page.click("#finish")


def test_track_asks_for_a_box_in_its_first_frame(page, video, clip, tmp_path):
    with running(page, tmp_path, "track", video, "--start", 20):
        expect(page.locator("#finish")).to_be_disabled()
        drag(page, SIZE, clip[20][1])
        page.keyboard.press("Enter")
    assert overlap(Tracks.read(tmp_path / "boxes.csv")[0].boxes, truth(clip)[20:]).min() > 0.6
