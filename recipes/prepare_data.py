"""Convert the extra training data of the shipped weights to GOT-10k's and COCO's layouts.

docs/model-card.md says where each folder of RAW comes from. Nothing is downloaded here.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

import cv2
import numpy as np
from scipy.io import loadmat
from tqdm import tqdm

from followspot.boxes import overlap
from followspot.footage.video import Video
from recipes.writers import (
    Photo,
    from_corners,
    from_mask,
    from_yolo,
    write_clip,
    write_coco,
    write_list,
)

MIN_FACE_SIDE, MIN_FACE_FRAMES = 14, 6
FRAME_STEP, MASK_STEP = 2, 6
JOINT_MARGIN = 0.05


class FaceDetector:
    """YuNet, whose boxes are the model-labelled part of the data."""

    def __init__(self, model: Path) -> None:
        self.detector = cv2.FaceDetectorYN.create(str(model), "", (320, 320), 0.8)

    def __call__(self, bgr: np.ndarray) -> np.ndarray:
        self.detector.setInputSize((bgr.shape[1], bgr.shape[0]))
        faces = self.detector.detect(bgr)[1]
        boxes = np.zeros((0, 4)) if faces is None else faces[:, :4].astype(float)
        return boxes[boxes[:, 2] >= MIN_FACE_SIDE]


def link_faces(detections: list[np.ndarray]) -> np.ndarray:
    """Follow the first large face through a clip by overlap; zero rows where it is not seen."""
    track, last = np.zeros((len(detections), 4)), None
    for index, faces in enumerate(detections):
        if len(faces):
            affinity = faces[:, 2] if last is None else overlap(faces, last)
            if affinity.max() > 0.25:
                track[index] = last = faces[affinity.argmax()]
    return track


def convert_jhmdb(raw: Path, out: Path, detect: FaceDetector) -> None:
    for index, video in enumerate(tqdm(sorted(raw.glob("data/*/*.avi")), "JHMDB")):
        masks = loadmat(raw / "mask" / video.parent.name / f"{video.stem}.mat")["part_mask"]
        masks = np.ascontiguousarray(masks.transpose(2, 0, 1)[::FRAME_STEP] > 0, np.uint8)
        frames = [cv2.cvtColor(f.image, cv2.COLOR_RGB2BGR) for f in Video(video)]
        frames = frames[::FRAME_STEP][: len(masks)]
        masks = masks[: len(frames)]
        folder = out / "jhmdb" / f"jhmdb_{video.parent.name}_{index:03d}"
        write_clip(folder, frames, np.array([cv2.boundingRect(mask) for mask in masks]))
        (folder / "masks").mkdir(exist_ok=True)
        for number in range(0, len(masks), MASK_STEP):
            cv2.imwrite(str(folder / "masks" / f"{number + 1:08d}.png"), masks[number] * 255)
        face = link_faces([detect(frame) for frame in frames])
        if np.count_nonzero(face[:, 2]) >= MIN_FACE_FRAMES:
            write_clip(out / "jhmdb-faces" / f"{folder.name}_face", frames, face)
    for split in (out / "jhmdb", out / "jhmdb-faces"):
        write_list(split)


def boxed_photos(raw: Path) -> Iterator[Photo]:
    for image in sorted(raw.glob("voc-style/JPEGImages/*.jpg")):
        labels = raw / "voc-style/HandledText/initTxt" / f"{image.stem}.txt"
        rows = map(str.split, labels.read_text().splitlines()) if labels.exists() else []
        yield image, [from_corners(row[1:]) for row in rows if len(row) == 5]
    for image in sorted(raw.glob("voc2012/my_VOC2012/images/*.jpg")):
        tree = ElementTree.parse(image.parents[1] / "Annotations" / f"{image.stem}.xml")
        sides = ("xmin", "ymin", "xmax", "ymax")
        yield image, [from_corners(map(box.findtext, sides)) for box in tree.iter("bndbox")]
    metadata = raw / "imagenet-val/metadata/ILSVRC/test"
    sizes, corners = (
        {Path(row[0]).name: row[1:].astype(float) for row in np.loadtxt(file, str, delimiter=",")}
        for file in (metadata / "image_sizes.txt", metadata / "localization.txt")
    )
    for image in sorted(raw.glob("imagenet-val/ILSVRC2012_VAL_SET/data/*.JPEG")):
        yield image, [from_corners(corners[image.name] * 227 / np.tile(sizes[image.name], 2))]
    for image in sorted(raw.glob("imagen/imagen/*.jpg")):
        yield image, []


def athletes_and_animals(raw: Path) -> Iterator[Photo]:
    """An athlete's box is the hull of all 14 joints, with a margin for hands, feet and hair."""
    joints = loadmat(raw / "lsp/joints.mat")["joints"].transpose(2, 0, 1)
    for index in np.flatnonzero(joints[..., 2].all(1)):
        low, high = joints[index, :, :2].min(0), joints[index, :, :2].max(0)
        margin = JOINT_MARGIN * (high - low).max()
        image = raw / f"lsp/images/im{index + 1:05d}.jpg"
        yield image, [from_corners([*low - margin, *high + margin])]
    for image in sorted(raw.glob("wildlife/*/*.jpg")):
        yield image, from_yolo(image, image.with_suffix(".txt"))


def masked_people(raw: Path) -> Iterator[Photo]:
    for labels in sorted(raw.glob("clothing/annotations/pixel-level/*.mat")):
        mask = loadmat(labels)["groundtruth"] > 0
        yield raw / "clothing/photos" / f"{labels.stem}.jpg", [from_mask(mask)]
    for image in sorted(raw.glob("penn-fudan/PNGImages/*.png")):
        masks = image.parents[1] / "PedMasks" / f"{image.stem}_mask.png"
        ids = np.asarray(cv2.imread(str(masks), cv2.IMREAD_GRAYSCALE))
        yield image, [from_mask(ids == person) for person in np.unique(ids)[1:]]


def main(raw: Path, out: Path) -> None:
    detect = FaceDetector(raw / "yunet/yunet_n_dynamic.onnx")
    boxed = list(boxed_photos(raw))
    write_coco(out / "photos", boxed)
    write_coco(out / "people", list(masked_people(raw)))
    write_coco(out / "bodies", list(athletes_and_animals(raw)))
    faces = [
        (path, [{"bbox": box.tolist()} for box in detect(np.asarray(cv2.imread(str(path))))])
        for path, _ in tqdm(boxed, "faces")
    ]
    write_coco(out / "faces", [photo for photo in faces if photo[1]])
    convert_jhmdb(raw / "jhmdb", out, detect)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("raw", type=Path, metavar="RAW")
    parser.add_argument("out", type=Path, metavar="OUT")
    main(**vars(parser.parse_args()))
