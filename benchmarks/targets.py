"""Several targets as a group, against a tracker for each, on a drawn 720p clip."""

import argparse
import time

import numpy as np

import followspot
from followspot.synthetic import aquarium


def main(tracker: str, device: str, counts: list[int]) -> None:
    first, *frames = (frame for frame, _ in aquarium(40, 1280, 720))
    print("| back end | targets | apart (fps) | as a group (fps) |\n" + "|---" * 4 + "|")
    for backend in ("onnx", "torch") if device == "cpu" else ("torch",):
        for count in counts:
            corners = np.random.default_rng(0).uniform(200, [1000, 500], (count, 2))
            boxes = {target: (*corner, 90, 70) for target, corner in enumerate(corners)}
            apart = [followspot.load(tracker, backend=backend, device=device) for _ in boxes]
            group = followspot.load_group(tracker, backend=backend, device=device)
            group.update(first, boxes)
            for each, box in zip(apart, boxes.values(), strict=True):
                each.init(first, box)
            speeds = []
            for updates in ([each.update for each in apart], [group.update]):
                start = time.perf_counter()
                for frame in frames:
                    for update in updates:
                        update(frame)
                speeds.append(len(frames) / (time.perf_counter() - start))
            print(f"| {backend} | {count} | {speeds[0]:.0f} | {speeds[1]:.0f} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tracker", default="hybrid")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--counts", type=int, nargs="+", default=[2, 8, 32])
    main(**vars(parser.parse_args()))
