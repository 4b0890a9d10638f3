"""A drawn clip with known boxes, for the demo and wherever frames of no one's data are needed."""

from collections.abc import Iterator

import cv2
import numpy as np

from followspot.boxes import Box

FISH_SPRITE = 160


def _texture(rng: np.random.Generator, width: int, height: int) -> np.ndarray:
    """Zero-mean noise with detail at every scale, as photos have."""
    layers = (
        cv2.resize(
            rng.normal(0, cell**0.5, (height // cell + 2, width // cell + 2, 3)).astype(np.float32),
            (width, height),
            interpolation=cv2.INTER_CUBIC,
        )
        for cell in (3, 9, 27, 81)
    )
    noise = sum(layers, np.zeros((height, width, 3), np.float32))
    return noise + 1.2 * noise.mean(2, keepdims=True)


def _seabed(rng: np.random.Generator, width: int, height: int) -> np.ndarray:
    image = np.clip(_texture(rng, width, height) + np.array([40, 100, 130]), 0, 255).astype(
        np.uint8
    )
    for x, y, radius, shade in rng.uniform(0, 1, (50, 4)):
        axes = int(4 + radius * width / 40), int(4 + radius * width / 70)
        colour = 50 + 90 * shade, 80 + 70 * shade, 90 + 50 * shade
        place = int(x * width), int(y * height)
        cv2.ellipse(image, place, axes, 180 * shade, 0, 360, colour, -1, cv2.LINE_AA)
    return image


def _fish(body: tuple[int, int, int], stripe: tuple[int, int, int]) -> np.ndarray:
    sprite = np.zeros((FISH_SPRITE, FISH_SPRITE, 4), np.uint8)
    cv2.fillPoly(sprite, [np.array([[50, 80], [12, 50], [22, 80], [12, 110]])], (*stripe, 255))
    cv2.fillPoly(sprite, [np.array([[65, 55], [75, 34], [110, 52]])], (*stripe, 255))
    cv2.ellipse(sprite, (93, 80), (55, 36), 0, 0, 360, (*body, 255), -1)
    for x, reach in ((66, 28), (94, 33)):
        cv2.ellipse(sprite, (x, 80), (6, reach), 0, 0, 360, (*stripe, 255), -1)
    cv2.circle(sprite, (124, 71), 8, (255, 255, 255, 255), -1)
    cv2.circle(sprite, (126, 71), 4, (0, 0, 0, 255), -1)
    return sprite


def _swim(frame: np.ndarray, sprite: np.ndarray, time: float, phase: float) -> Box:
    """Draws a fish where it is at `time`, and gives its box."""
    height, width = frame.shape[:2]
    x = width * (0.5 + 0.33 * np.sin(0.8 * time + phase))
    y = height * (0.5 + 0.27 * np.sin(1.3 * time + 2 * phase))
    zoom = height / 800 * (1.2 + 0.35 * np.sin(0.6 * time + phase))
    middle = FISH_SPRITE / 2
    matrix = cv2.getRotationMatrix2D((middle, middle), 25 * np.sin(1.7 * time + phase), zoom)
    matrix[:, 2] += x - middle, y - middle
    layer = cv2.warpAffine(sprite, matrix, (width, height))
    left, top, w, h = cv2.boundingRect(cv2.extractChannel(layer, 3))
    area = np.s_[top : top + h, left : left + w]
    frame[area] = layer[area][..., :3] + frame[area] * (1 - layer[area][..., 3:] / 255)
    return Box(float(left), float(top), float(w), float(h))


def aquarium(
    length: int = 240, width: int = 640, height: int = 360, seed: int = 0
) -> Iterator[tuple[np.ndarray, Box]]:
    """RGB frames, at 30 a second, of an orange fish among others; and the orange fish's box."""
    rng = np.random.default_rng(seed)
    seabed = _seabed(rng, width * 5 // 4, height)
    others = [_fish((90, 200, 120), (20, 70, 60)), _fish((170, 150, 230), (60, 40, 130))]
    target, phases = _fish((250, 120, 20), (250, 245, 235)), rng.uniform(0, 2 * np.pi, 3)
    for index in range(length):
        time = index / 30
        pan = int(width / 8 * (1 + np.sin(0.5 * time)))
        frame = seabed[:, pan : pan + width].copy()
        for sprite, phase in zip(others, phases[1:], strict=True):
            _swim(frame, sprite, -time, phase)
        box = _swim(frame, target, time, phases[0])
        yield frame, box
