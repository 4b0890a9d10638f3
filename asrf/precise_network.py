"""precise: DINOv2's features of both crops attend to each other, under asrf-lite's box head."""

import torch
from torch import Tensor, nn

from asrf.box_head import EXEMPLAR_CELLS, BoxHeadNetwork, Prediction, as_size
from asrf.detail import Detail
from asrf.dino import PATCH, DinoBackbone
from followspot.networks.base import Graph
from followspot.tracking.crops import CropGeometry

NARROWING = 4 * PATCH  # pixels by which a narrow search crop is smaller


class PreciseNetwork(BoxHeadNetwork):
    """
    Args:
        search_size: The side of the search crop, a multiple of 28.
        context_size: The side, in either crop, of SiamFC's context square around the target.
        early_blocks: Frozen blocks, which see each crop alone.
        late_blocks: Trained blocks, which see both crops.
        detail: Add asrf-lite's features to DINOv2's.
    """

    preset = "precise"
    is_transformer = True
    usage = (
        "Run remember on the first frame. On each later one, run match or the faster match_narrow "
        "with its outputs, and take the best cell's box, preferring one near the last box."
    )

    def __init__(
        self,
        search_size: int = 196,
        context_size: int = 98,
        early_blocks: int = 6,
        late_blocks: int = 3,
        channels: int = 96,
        head_channels: int = 96,
        detail: bool = False,
    ) -> None:
        super().__init__(
            search_size=search_size,
            context_size=context_size,
            early_blocks=early_blocks,
            late_blocks=late_blocks,
            channels=channels,
            head_channels=head_channels,
            detail=detail,
        )
        self.geometry = CropGeometry(
            exemplar_size=EXEMPLAR_CELLS * PATCH,
            search_size=search_size,
            context_size=context_size,
            narrow_size=search_size - NARROWING,
            stride=PATCH,
            cell_offset=PATCH / 2,
        )
        self.backbone = DinoBackbone(search_size, early_blocks, late_blocks)
        width = self.backbone.width
        self.exemplar_mark = nn.Parameter(torch.zeros(width))
        self.target_mark = nn.Parameter(torch.zeros(width))
        self.project = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, channels))
        self.add_trunk(channels, head_channels)
        self.add_heads(head_channels)
        self.detail = Detail(channels) if detail else None

    def with_added_layers(self, stored: dict[str, Tensor]) -> dict[str, Tensor]:
        return self.detail.state_dict(prefix="detail.") | stored if self.detail else stored

    def remember(self, exemplar: Tensor, target_size: Tensor) -> tuple[Tensor, ...]:
        """The exemplar's (B, 36, width) tokens, marked where the target is, its size and detail."""
        size = as_size(target_size)
        inside = self.inside(size).flatten(1)[..., None]
        tokens = self.backbone(exemplar)[:, 1:] + self.exemplar_mark + inside * self.target_mark
        return (tokens, size, self.detail(exemplar)) if self.detail else (tokens, size)

    def match(
        self, search: Tensor, tokens: Tensor, size: Tensor, detail: Tensor | None = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        count, cells = EXEMPLAR_CELLS**2, search.shape[1] // PATCH
        both = self.project(self.backbone.late(torch.cat([tokens, self.backbone(search)], 1)))
        exemplar = both[:, :count].mT.unflatten(2, (EXEMPLAR_CELLS, EXEMPLAR_CELLS))
        features = both[:, count + 1 :].mT.unflatten(2, (cells, cells))
        if self.detail:
            exemplar, features = exemplar + detail, features + self.detail(search)
        evidence = self.evidence(features, self.look(exemplar, size))
        return *self.scores_and_boxes(evidence, size), features.permute(0, 2, 3, 1)

    match_narrow = match

    def forward(
        self, exemplar: Tensor, size: Tensor, search: Tensor, *recent: Tensor
    ) -> Prediction:
        """This network has no use for a `recent` exemplar."""
        return Prediction(*self.match(search, *self.remember(exemplar, size)))

    def graphs(self) -> dict[str, Graph]:
        exemplar = self.example_exemplar()
        with torch.no_grad():
            seen = dict(zip(("tokens", "size", "detail"), self.remember(**exemplar), strict=False))
        return {"remember": Graph(exemplar, list(seen)), **self.match_graphs(seen, outputs=3)}
