"""Small datasets in their true layouts, and a tracker whose answers are known."""

import json
from functools import cache

import cv2
import numpy as np

from followspot import Box, Estimate, Tracker
from followspot.boxes import corners_of
from followspot.footage.source import DEFAULT_RATE
from followspot.outputs.video_writer import VideoWriter
from followspot.synthetic import aquarium

FIELD_VIDEOS = ("drones", "snooker", "cells", "turntable")


@cache
def short_clip(seed=0, length=6):
    return list(aquarium(length, 320, 240, seed))


def truth(clip):
    return np.array([box for _, box in clip])


def write_rows(path, rows, separator=","):
    path.parent.mkdir(parents=True, exist_ok=True)
    np.savetxt(path, rows, "%g", separator)


def write_frames(folder, clip, pattern, first=1):
    folder.mkdir(parents=True, exist_ok=True)
    for number, (frame, _) in enumerate(clip, first):
        cv2.imwrite(str(folder / pattern.format(number)), frame[..., ::-1])


def write_video(path, clip, times=None):
    with VideoWriter(path, DEFAULT_RATE) as writer:
        for index, (frame, _) in enumerate(clip):
            writer.write(frame, times[index] if times else index / 30)
    return path


def otb(root, name, clip, first=1, truth_name="groundtruth_rect.txt"):
    write_frames(root / name / "img", clip, "{:04d}.jpg", first)
    write_rows(root / name / truth_name, truth(clip) + np.array([1, 1, 0, 0]), "\t")


def _listed(root, names):
    root.mkdir(parents=True, exist_ok=True)
    (root / "list.txt").write_text("\n".join(names) + "\n")
    return [(root / name, short_clip(seed)) for seed, name in enumerate(names)]


def got10k(root, names):
    for folder, clip in _listed(root, names):
        write_frames(folder, clip, "{:08d}.jpg")
        write_rows(folder / "groundtruth.txt", truth(clip))
        write_rows(folder / "absence.label", [0] * len(clip))
        x, y, w, h = map(int, clip[0][1])
        mask = cv2.rectangle(np.zeros((240, 320), np.uint8), (x, y, w, h), 255, -1)
        (folder / "masks").mkdir()
        cv2.imwrite(str(folder / "masks/00000001.png"), mask)
    return root


def vot(root, names, images="color", tag="tag"):
    for folder, clip in _listed(root, names):
        write_frames(folder / images, clip, "{:08d}.jpg")
        write_rows(folder / "groundtruth.txt", corners_of(truth(clip)).reshape(-1, 8))
        write_rows(folder / f"occlusion.{tag}", [0, 1] + [0] * (len(clip) - 2))
        write_rows(folder / f"size_change.{tag}", [0] * len(clip))
    return root


def ilsvrc(root, videos=3):
    """Track 0 leaves for frame 2 and returns, and track 1 is in frames 3 and 4 alone."""
    for seed in range(videos):
        place = f"VID/train/ILSVRC2015_VID_train_0000/ILSVRC2015_train_{seed:08d}"
        write_frames(root / "Data" / place, short_clip(seed), "{:06d}.JPEG", first=0)
        (root / "Annotations" / place).mkdir(parents=True)
        for index, (_, box) in enumerate(short_clip(seed)):
            tracks = [(0, box)] * (index != 2) + [(1, (10, 20, 30, 40))] * (index in (3, 4))
            objects = "".join(
                f"<object><trackid>{track}</trackid><name>n02084071</name><bndbox>"
                f"<xmax>{x + w:.0f}</xmax><xmin>{x:.0f}</xmin>"
                f"<ymax>{y + h:.0f}</ymax><ymin>{y:.0f}</ymin>"
                "</bndbox><occluded>0</occluded><generated>0</generated></object>"
                for track, (x, y, w, h) in tracks
            )
            size = "<size><width>320</width><height>240</height></size>"
            xml = root / "Annotations" / place / f"{index:06d}.xml"
            xml.write_text(f"<annotation>{size}{objects}</annotation>")
    return root


def coco(folder):
    clip = short_clip()
    write_frames(folder / "images", clip, "{}.jpg", first=0)
    content = {
        "images": [{"id": n, "file_name": f"{n}.jpg"} for n in range(len(clip))],
        "annotations": [
            {
                "image_id": n,
                "bbox": box,
                "segmentation": [corners_of(np.array(box)).ravel().tolist()],
            }
            for n, (_, box) in enumerate(clip)
        ],
    }
    (folder / "instances.json").write_text(json.dumps(content))


def training_root(root):
    for folder in ("got10k/train", "got10k/val", "jhmdb", "jhmdb-faces", *FIELD_VIDEOS):
        got10k(root / folder, [f"{folder.replace('/', '_')}_{n}" for n in range(3)])
    for folder in ("stills", "photos", "people", "faces", "bodies", "thermal", "alike"):
        coco(root / folder)
    vot(root / "vot", ["bag", "crossing", "pedestrian1", "sheep"])
    write_rows(root / "own/my clip.txt", truth(short_clip()))
    write_video(root / "own/my clip.mp4", short_clip())
    return ilsvrc(root)


class Scripted(Tracker):
    """Gives the next of `boxes` and `scores` on each call, and notes what it was asked."""

    def __init__(self, boxes, scores=None):
        self.boxes, self.scores, self.calls = boxes, scores or [1.0] * len(boxes), []

    def start(self, frame, box):
        self.calls.append("init")
        return self.scores[len(self.calls) - 1]

    def step(self, frame):
        self.calls.append("update")
        index = len(self.calls) - 1
        return Estimate(Box(*self.boxes[index]), 0.5, self.scores[index])
