"""Driving the page of `followspot annotate` in Chromium, as its user does."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from playwright.sync_api import Page, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
PADDING = 10  # around the frame, in screen pixels


@contextmanager
def chromium(width: int = 1200, height: int = 720) -> Iterator[Page]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        yield browser.new_page(viewport={"width": width, "height": height})


def wait_for_frame(page: Page, number: int) -> None:
    page.wait_for_selector(f"#stage[data-frame='{number}']")


def go_to(page: Page, number: int) -> None:
    page.fill("#frame", str(number))
    page.keyboard.press("Enter")
    wait_for_frame(page, number)


def wait_until_saved(page: Page) -> None:
    page.wait_for_selector("#status:has-text('Saved')", timeout=300_000)


def drag(page: Page, size: tuple[int, int], box: Iterable[float], release: bool = True) -> None:
    """From the box's first corner to the other, in pixels of a frame of this size."""
    stage = page.locator("#stage").bounding_box()
    assert stage is not None
    scale = min((stage["width"] - 2 * PADDING) / size[0], (stage["height"] - 2 * PADDING) / size[1])
    left = stage["x"] + (stage["width"] - scale * size[0]) / 2
    top = stage["y"] + (stage["height"] - scale * size[1]) / 2
    x, y, w, h = box
    page.mouse.move(left + scale * x, top + scale * y)
    page.mouse.down()
    page.mouse.move(left + scale * (x + w), top + scale * (y + h))
    if release:
        page.mouse.up()
