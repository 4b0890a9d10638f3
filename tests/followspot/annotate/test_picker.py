import sys

import pytest
from matplotlib.backend_bases import KeyEvent, MouseEvent
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from followspot.annotate.picker import Picker


def test_a_drag_and_enter_give_the_box_in_frame_pixels(clip):
    canvas = FigureCanvasAgg(Figure())
    picker = Picker(canvas.figure, clip[0][0])
    canvas.draw()
    enter = KeyEvent("key_press_event", canvas, "enter")
    canvas.callbacks.process(enter.name, enter)
    assert picker.box is None
    for name, point in (
        ("button_press", (150, 120)),
        ("motion_notify", (50, 40)),
        ("button_release", (50, 40)),
    ):
        event = MouseEvent(f"{name}_event", canvas, *picker.axes.transData.transform(point), 1)
        canvas.callbacks.process(event.name, event)
    canvas.callbacks.process(enter.name, enter)
    assert picker.box == pytest.approx((50, 40, 100, 80), abs=1)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a screen")
def test_without_a_screen_a_box_is_asked_for(cli, video, monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    assert "give --box" in cli.fails("track", video)
