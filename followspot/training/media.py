"""What W&B gets besides numbers: pictures, a clip, tables and the checkpoint."""

import re
from pathlib import Path

import cv2
import lightning as L
import numpy as np
from lightning.pytorch.loggers import WandbLogger

from followspot.boxes import Box
from followspot.datasets.sequence import Sequence
from followspot.evaluation.run import Run
from followspot.evaluation.tallies import Scores
from followspot.footage.source import DEFAULT_RATE
from followspot.outputs.drawing import draw_box

CLIP_FRAMES, CLIP_HEIGHT = 90, 360
TRUTH_COLOUR, TRACKED_COLOUR = (120, 255, 90), (255, 214, 10)
SCORE_MAPS = 8


def wandb_logger(trainer: L.Trainer) -> WandbLogger | None:
    """Only the first process has one."""
    loggers = (logger for logger in trainer.loggers if isinstance(logger, WandbLogger))
    return next(loggers, None) if trainer.is_global_zero else None


def log_score_maps(logger: WandbLogger, crops: np.ndarray, scores: np.ndarray) -> None:
    """(B, P, P, 3) search crops, each beside its (S, S) map of scores from 0 to 1."""
    pictures = []
    for crop, cells in zip(crops[:SCORE_MAPS], scores, strict=False):
        heat = cv2.applyColorMap((255 * cells).astype(np.uint8), cv2.COLORMAP_INFERNO)[..., ::-1]
        heat = cv2.resize(heat, crop.shape[:2], interpolation=cv2.INTER_NEAREST)
        pictures.append(np.hstack([crop, heat]))
    logger.log_image("train/score_maps", pictures)


def log_clip(logger: WandbLogger, key: str, sequence: Sequence, run: Run, folder: Path) -> None:
    """The sequence's first frames, with the truth in green and the tracker's box in yellow."""
    from followspot.outputs.video_writer import VideoWriter

    folder.mkdir(parents=True, exist_ok=True)
    path = folder / "clip.mp4"
    with VideoWriter(path, DEFAULT_RATE) as writer:
        for index, image in enumerate(sequence.images(range(min(CLIP_FRAMES, len(sequence))))):
            zoom = CLIP_HEIGHT / len(image)
            image = cv2.resize(image, None, fx=zoom, fy=zoom)
            for boxes, colour in ((sequence.boxes, TRUTH_COLOUR), (run.boxes, TRACKED_COLOUR)):
                if np.isfinite(boxes[index]).all():
                    draw_box(image, Box(*boxes[index] * zoom), colour)
            writer.write(image, float(index / DEFAULT_RATE))
    logger.log_video(key, [str(path)], caption=[sequence.name], format=["mp4"])


def log_scores(logger: WandbLogger, key: str, by_sequence: dict[str, Scores]) -> None:
    names = sorted({name for scores in by_sequence.values() for name in scores})
    rows = [[sequence, *map(scores.get, names)] for sequence, scores in by_sequence.items()]
    logger.log_table(key, ["sequence", *names], rows)


def log_model(logger: WandbLogger, files: list[Path]) -> None:
    import wandb

    artifact = wandb.Artifact(re.sub(r"[^\w.-]", "-", f"model-{logger.version}"), type="model")
    for path in files:
        artifact.add_file(str(path))
    logger.experiment.log_artifact(artifact)
