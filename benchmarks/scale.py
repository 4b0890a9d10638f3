"""Starting on a generated tree of ILSVRC2015 VID's size, and memory by workers. Needs Linux."""

import argparse
import multiprocessing
import os
import re
import tempfile
import time
from itertools import islice
from pathlib import Path

import cv2
from torch.utils.data import DataLoader

from asrf.network import AsrfNetwork
from datamodules.pairs import PairDataModule
from datamodules.sources import SourceConfig
from followspot.synthetic import aquarium

VIDEOS, FRAMES = 3862, 290
OBJECT = (
    "<object><trackid>{}</trackid><bndbox><xmax>{}</xmax><xmin>{}</xmin>"
    "<ymax>400</ymax><ymin>200</ymin></bndbox></object>"
)


def generate(root: Path) -> None:
    """Each video has two tracks. Its files are hard links to the first video's."""
    image = cv2.imencode(".jpg", next(aquarium(1, 1280, 720))[0])[1].tobytes()
    objects = OBJECT.format(0, 400, 200) + OBJECT.format(1, 900, 600)
    kinds = ("Data", "JPEG", image), ("Annotations", "xml", f"<a>{objects}</a>".encode())
    for top, suffix, content in kinds:
        folders = [root / f"{top}/VID/train/part{n // 1000}/video{n}" for n in range(VIDEOS)]
        names = [f"{frame:06d}.{suffix}" for frame in range(FRAMES)]
        for folder in folders:
            folder.mkdir(parents=True)
        for name in names:
            (folders[0] / name).write_bytes(content)
        for folder in folders[1:]:
            for name in names:
                os.link(f"{folders[0]}/{name}", f"{folder}/{name}")


def megabytes(process: int | None) -> float:
    """Its share of the memory that it uses, so that sums over processes are right."""
    found = re.search(r"Pss: *(\d+)", Path(f"/proc/{process}/smaps_rollup").read_text())
    assert found is not None
    return int(found[1]) / 1024


def main(workers: list[int], pairs: int, cache_megabytes: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["FOLLOWSPOT_CACHE"] = f"{folder}/cache"
        generate(root := Path(folder, "ILSVRC2015"))
        print("| start | workers | seconds | MB in all processes |\n" + "|---" * 4 + "|")
        for start, count in enumerate(workers, 1):
            before = time.perf_counter()
            data = PairDataModule(
                root=root,
                sources=[SourceConfig("ilsvrc")],
                num_workers=count,
                cache_megabytes=cache_megabytes,
            )
            data.read_training_data()
            seconds = time.perf_counter() - before
            dataset = data.pairs(AsrfNetwork.geometry, 0)
            batches = iter(DataLoader(dataset, 8, sampler=range(10**9), num_workers=count))
            sum(1 for _ in islice(batches, pairs // 8))
            processes = [os.getpid(), *(child.pid for child in multiprocessing.active_children())]
            print(f"| {start} | {count} | {seconds:.1f} | {sum(map(megabytes, processes)):.0f} |")
            del batches, dataset, data


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--workers", type=int, nargs="+", default=[1, 2, 8])
    parser.add_argument("--pairs", type=int, default=800)
    parser.add_argument("--cache-megabytes", type=int, default=256)
    main(**vars(parser.parse_args()))
