"""The README's animation: the default tracker on the demo's clip, with the fish hidden a while."""

import argparse
from itertools import islice
from pathlib import Path

import PIL.Image

import followspot
from followspot.outputs.drawing import draw_estimates
from followspot.synthetic import aquarium

ROCK, ROCK_COLOUR = slice(250, 390), (52, 58, 66)


def main(out: Path) -> None:
    tracker, pictures = followspot.load(), []
    for index, (frame, box) in enumerate(islice(aquarium(260), 40, None)):
        frame[:, ROCK] = ROCK_COLOUR
        draw_estimates(frame, {0: tracker.update(frame) if index else tracker.init(frame, box)})
        pictures.append(PIL.Image.fromarray(frame).resize((512, 288)))
    first, *rest = pictures[::2]
    first.save(out, save_all=True, append_images=rest, duration=67, loop=0, quality=35)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, nargs="?", default=Path("docs/images/demo.webp"))
    main(**vars(parser.parse_args()))
