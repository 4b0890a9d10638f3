"""MDNet: VGG-M's first three convolutions on one crop a box, and the head."""

from typing import ClassVar

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from dfcnet.head import Head
from followspot.networks.base import Graph, Network
from followspot.tracking.crops import CropGeometry, crop
from followspot.tracking.frames import Image

CROP_SIZE, GROWTH, BATCH = 107, 1 + 2 * 16 / 107, 2
GREY = (128, 128, 128)


def box_crops(image: Image, boxes: np.ndarray) -> np.ndarray:
    """(N, 107, 107, 3): each box with its margin, stretched to a square."""
    zooms, centres = CROP_SIZE / (GROWTH * boxes[:, 2:]), boxes[:, :2] + boxes[:, 2:] / 2
    pairs = zip(centres, zooms, strict=True)
    return np.stack([crop(image, centre, np.diag(zoom), CROP_SIZE, GREY) for centre, zoom in pairs])


def local_response_norm(features: Tensor) -> Tensor:
    """torch's LocalResponseNorm(2), in fewer and cheaper passes."""
    squares = features * features * 5e-5
    root = (squares + F.pad(squares[:, :-1], (0, 0, 0, 0, 1, 0)) + 1).sqrt()
    return features / (root * root.sqrt())


class MdnetNetwork(Network):
    """`response_norm` is VGG-M's. It takes more time than the convolutions do."""

    preset = "mdnet"
    geometry = CropGeometry(search_size=512, context_size=160)  # of pretraining's views
    cropping = (
        "Each candidate box is grown by 139 / 107 about its centre and stretched, bilinearly, to "
        "107 x 107 RGB uint8, channels last. What lies outside the frame is 128."
    )
    usage = "describe is conv1-3. The layers after it learn while tracking, so they are not graphs."
    meanings: ClassVar = {"crops": "Two candidates.", "features": "Their conv3 features."}

    def __init__(self, response_norm: bool = True) -> None:
        super().__init__(**({} if response_norm else {"response_norm": False}))
        self.response_norm = response_norm
        self.conv1 = nn.Conv2d(3, 96, 7, 2)
        self.conv2 = nn.Conv2d(96, 256, 5, 2)
        self.conv3 = nn.Conv2d(256, 512, 3)
        self.head = Head(512 * 3 * 3, 512, dropout=0.5)

    def convolve(self, crops: Tensor) -> Tensor:
        """(B, 107, 107, 3) uint8 RGB to (B, 512, 3, 3); 16 more pixels give one more cell."""
        features = crops.permute(0, 3, 1, 2).float() - 128
        for conv in (self.conv1, self.conv2):
            features = conv(features).relu_()
            if self.response_norm:
                features = local_response_norm(features)
            features = F.max_pool2d(features, 3, 2)
        return self.conv3(features).relu()

    def describe(self, crops: Tensor) -> tuple[Tensor]:
        return (self.convolve(crops).flatten(1),)

    def forward(self, views: Tensor, boxes: np.ndarray) -> Tensor:
        """(V, H, W, 3) images and (V, N, 4) boxes to (V, N, 4608) features."""
        crops = np.concatenate(list(map(box_crops, views.cpu().numpy(), boxes)))
        (features,) = self.describe(torch.from_numpy(crops).to(views.device))
        return features.unflatten(0, boxes.shape[:2])

    def graphs(self) -> dict[str, Graph]:
        return {"describe": Graph({"crops": self.blank_crops(BATCH, CROP_SIZE)}, ["features"])}
