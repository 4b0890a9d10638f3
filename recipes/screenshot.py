"""The docs' picture of `followspot annotate`, on the demo's clip with the fish hidden a while."""

import argparse
import io
import tempfile
from itertools import islice
from pathlib import Path

import PIL.Image

from benchmarks.browser import chromium, drag, go_to, wait_for_frame, wait_until_saved
from followspot.annotate.commands import open_session
from followspot.annotate.server import Site
from followspot.footage.source import DEFAULT_RATE
from followspot.outputs.video_writer import VideoWriter
from followspot.synthetic import aquarium
from recipes.picture import ROCK, ROCK_COLOUR

SIZE, GIVEN, SHOWN = (640, 360), 30, 45
WRASSE = (157, 104, 74, 46)  # the purple fish, in frame GIVEN


def main(out: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        clip, boxes = Path(folder, "aquarium.mp4"), []
        with VideoWriter(clip, DEFAULT_RATE) as writer:
            for index, (frame, box) in enumerate(islice(aquarium(260), 40, None)):
                frame[:, ROCK] = ROCK_COLOUR
                writer.write(frame, float(index / DEFAULT_RATE))
                boxes.append(box)
        with (
            open_session(clip, None, None, None, None, {}) as session,
            Site(session, picking=False).serving(0) as (address, _),
            chromium(1000, 640) as page,
        ):
            page.goto(address)
            wait_for_frame(page, 0)
            go_to(page, GIVEN)
            for target, (name, corners) in enumerate(
                [("clownfish", boxes[GIVEN]), ("wrasse", WRASSE)]
            ):
                page.keyboard.press("n")
                drag(page, SIZE, corners)
                page.locator("#targets input").nth(target).fill(name)
                page.keyboard.press("Enter")
                page.wait_for_selector(f"#current:has-text('{name}')")
            wait_until_saved(page)
            page.locator(".chip").first.click()
            go_to(page, SHOWN)
            PIL.Image.open(io.BytesIO(page.screenshot())).save(out, quality=80)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, nargs="?", default=Path("docs/images/annotate.webp"))
    main(**vars(parser.parse_args()))
