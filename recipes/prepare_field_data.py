"""Convert the thermal, small-object and look-alike data to GOT-10k's and COCO's layouts.

docs/model-card.md says where each folder of RAW comes from. Nothing is downloaded here.
"""

import argparse
import io
import json
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from xml.etree import ElementTree

import cv2
import numpy as np
from scipy.io import loadmat
from scipy.io.matlab._mio5 import MatFile5Reader
from tqdm import tqdm

from followspot.footage.video import Video
from recipes.writers import Photo, from_corners, from_yolo, write_clip, write_coco, write_list

# These clips, and the odd-numbered drone clips, are kept for evaluation.
RESERVED = {"IR_HELICOPTER_024", "V_DRONE_012", "V_AIRPLANE_050"}
RESERVED |= {"Task3_1", "Task3_5", "Task3_12", "Task4_3", "Task4_10"}
VALIDATION_FRAMES = 150
CELL_WINDOW, CELL_STEP, CELL_TRACKS, SHORTEST_CELL_TRACK = 128, 2, 120, 10
DONT_CARE = 4  # HIT-UAV's category

Clip = tuple[str, Path, list[np.ndarray]]  # a name, a video and its tracks


def drone_track(labels: Path) -> np.ndarray | None:
    """The boxes in a MATLAB groundTruth object, unless a frame has several."""
    stream = io.BytesIO(loadmat(labels)["__function_workspace__"].tobytes())
    reader = MatFile5Reader(stream, byte_order="<")
    stream.seek(8)
    reader.initialize_read()
    cells = reader.read_var_array(reader.read_var_header()[0], False)["MCOS"][0, 0][0][-1].ravel()
    table = next(cell for cell in cells if "LabelData" in (cell.dtype.names or ()))
    rows = table["LabelData"][0, 0].ravel()
    classes = [name for name in rows.dtype.names if name != "Time"]
    track = np.zeros((len(rows), 4))
    for index, row in enumerate(rows):
        boxes = [box for name in classes for box in row[name] if len(box) == 4]
        if len(boxes) > 1:
            return None
        if boxes:
            track[index] = boxes[0] - [1.0, 1, 0, 0]
    return track if track[0, 2] else None


def drone_clips(raw: Path) -> Iterator[Clip]:
    for video in sorted(raw.glob("drones/Data/Video_*/*[02468].mp4")):
        if video.stem not in RESERVED:
            track = drone_track(video.with_name(f"{video.stem}_LABELS.mat"))
            if track is not None:
                yield f"halmstad_{video.stem}", video, [track]


def snooker_clips(raw: Path) -> Iterator[Clip]:
    for video in sorted(raw.glob("snooker/data/training_data/Task[34]/*.mp4")):
        if (name := f"{video.parent.name}_{video.stem}") in RESERVED:
            continue
        tracks = []
        for truth in sorted(video.parent.glob(f"ground-truth/{video.stem}_ball_*_gt.txt")):
            rows = np.loadtxt(truth, int, skiprows=1, ndmin=2)
            tracks.append(np.zeros((rows[:, 0].max() + 1, 4)))
            tracks[-1][rows[:, 0]] = np.hstack([rows[:, 1:3], rows[:, 3:] - rows[:, 1:3]])
        yield f"snooker_{name}", video, tracks


def convert_clips(clips: Iterator[Clip], split: Path, frame_step: int, held_out: int) -> None:
    """One clip in `held_out` goes to `field-val`, at its full rate."""
    for index, (name, video, tracks) in enumerate(tqdm(list(clips), split.name)):
        folder, chosen = split, slice(0, None, frame_step)
        if index % held_out == 0:
            folder, chosen = split.with_name("field-val"), slice(0, VALIDATION_FRAMES, 1)
        decoded = islice(Video(video), chosen.start, chosen.stop, chosen.step)
        frames = [cv2.cvtColor(frame.image, cv2.COLOR_RGB2BGR) for frame in decoded]
        for number, track in enumerate(tracks):
            boxes = track[chosen][: len(frames)]
            write_clip(folder / f"{name}_{number}", frames[: len(boxes)], boxes)
    write_list(split)
    write_list(split.with_name("field-val"))


def cell_tracks(folder: Path) -> tuple[list[np.ndarray], dict[int, np.ndarray]]:
    """A Cell Tracking Challenge video's annotated frames, and each cell's boxes."""
    outlines = sorted(folder.parent.glob(f"{folder.name}_ST/SEG/man_seg*.tif"))[::CELL_STEP]
    images = []
    tracks: dict[int, np.ndarray] = defaultdict(lambda: np.zeros((len(outlines), 4)))
    for index, path in enumerate(outlines):
        image = folder / path.name.replace("man_seg", "t")
        images.append(np.asarray(cv2.imread(str(image), cv2.IMREAD_UNCHANGED)))
        cells = np.asarray(cv2.imread(str(path), cv2.IMREAD_UNCHANGED))
        rows, columns = np.nonzero(cells)
        owners = cells[rows, columns]
        for cell in np.unique(owners).tolist():
            points = np.stack([columns[owners == cell], rows[owners == cell]], 1)
            tracks[cell][index] = cv2.boundingRect(points.astype(np.int32))
    low, high = np.percentile(images[len(images) // 2], [0.1, 99.9])
    frames = [np.clip((image - low) * 255 / (high - low), 0, 255) for image in images]
    return [frame.astype(np.uint8) for frame in frames], tracks


def convert_cells(raw: Path, split: Path) -> None:
    """Each of the longest tracks becomes a clip of the part of the frame that it stays in."""
    for video in ("Fluo-N2DL-HeLa/01", "PhC-C2DL-PSC/02"):
        frames, tracks = cell_tracks(raw / "cells" / video)
        longest = sorted(tracks, key=lambda cell: -np.count_nonzero(tracks[cell][:, 2]))
        for cell in longest[:CELL_TRACKS]:
            seen = np.flatnonzero(tracks[cell][:, 2])
            if len(seen) >= SHORTEST_CELL_TRACK:
                boxes = tracks[cell][seen]
                left, top = np.maximum(boxes[:, :2].min(0) - CELL_WINDOW, 0).astype(int)
                right, bottom = (boxes[:, :2].max(0) + CELL_WINDOW).astype(int)
                windows = [frames[index][top:bottom, left:right] for index in seen]
                name = f"ctc_{video.replace('/', '_')}_{cell}"
                write_clip(split / name, windows, boxes - [left, top, 0, 0])
    write_list(split)


def convert_turntable(raw: Path, split: Path) -> None:
    """ETH-80: an object's views, with masks, as the frames of a clip."""
    for folder in tqdm(sorted(path.parent for path in raw.glob("eth80/*/*/maps")), split.name):
        views = sorted(folder.glob("*.png"))
        masks = [np.asarray(cv2.imread(f"{folder}/maps/{v.stem}-map.png", 0)) for v in views]
        clip = split / f"eth80_{folder.parent.name}_{folder.name}"
        frames = [np.asarray(cv2.imread(str(view))) for view in views]
        write_clip(clip, frames, np.array([cv2.boundingRect(mask) for mask in masks]))
        (clip / "masks").mkdir(exist_ok=True)
        for number, mask in enumerate(masks, 1):
            cv2.imwrite(str(clip / "masks" / f"{number:08d}.png"), mask)
    write_list(split)


def thermal_photos(raw: Path) -> Iterator[Photo]:
    for path in sorted(raw.glob("hit-uav/normal_json/annotations/*.json")):
        content, objects = json.loads(path.read_text()), defaultdict(list)
        for item in content["annotation"]:
            if item["category_id"] != DONT_CARE:
                objects[item["image_id"]].append({"bbox": item["bbox"]})
        for image in content["images"]:
            yield path.parents[1] / path.stem / image["filename"], objects[image["id"]]


def look_alike_photos(raw: Path) -> Iterator[Photo]:
    for image in sorted(raw.glob("sweets/images/*/*.jpg")):
        labels = raw / "sweets/labels" / image.parent.name / f"{image.stem}.txt"
        if labels.exists():
            yield image, from_yolo(image, labels)[:3]
    for labels in sorted(raw.glob("street/VOC2007/Annotations/*.xml")):
        items = ElementTree.parse(labels).iter("object")
        people = [item for item in items if item.findtext("name") == "person"]
        sides = [f"bndbox/{side}" for side in ("xmin", "ymin", "xmax", "ymax")]
        image = labels.parents[1] / "JPEGImages" / f"{labels.stem}.jpg"
        yield image, [from_corners(map(person.findtext, sides)) for person in people]


def main(raw: Path, out: Path) -> None:
    convert_clips(drone_clips(raw), out / "drones", frame_step=6, held_out=20)
    convert_clips(snooker_clips(raw), out / "snooker", frame_step=4, held_out=8)
    convert_cells(raw, out / "cells")
    convert_turntable(raw, out / "turntable")
    write_coco(out / "thermal", list(thermal_photos(raw)))
    write_coco(out / "alike", list(look_alike_photos(raw)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("raw", type=Path, metavar="RAW")
    parser.add_argument("out", type=Path, metavar="OUT")
    main(**vars(parser.parse_args()))
