"""The first blocks of DINOv2-small, as a backbone for an exemplar and a search crop."""

from typing import Any

import timm
import torch
from torch import Tensor, nn

MODEL, PATCH = "vit_small_patch14_dinov2.lvd142m", 14


class DinoBackbone(nn.Module):
    """The `early` blocks see each crop alone and stay frozen. The `late` ones see both together.

    Crops are (B, H, W, 3) uint8 RGB, of at most `search_size` a side.
    """

    gain: Tensor
    offset: Tensor

    def __init__(self, search_size: int, early_blocks: int, late_blocks: int) -> None:
        super().__init__()
        self.search_size, self.cells = search_size, search_size // PATCH
        source: Any = timm.create_model(
            MODEL, img_size=search_size, depth=early_blocks + late_blocks
        )
        for block in source.blocks:
            block.attn.fused_attn = False  # on so few tokens, a CPU's fused kernel is far slower
        self.width = source.embed_dim
        self.patch_embed = source.patch_embed.proj
        self.cls_token, self.pos_embed = source.cls_token, source.pos_embed
        self.early = nn.Sequential(*source.blocks[:early_blocks])
        self.late = nn.Sequential(*source.blocks[early_blocks:])
        mean, std = (torch.tensor(source.pretrained_cfg[key]) for key in ("mean", "std"))
        self.register_buffer("gain", 1 / (255 * std), persistent=False)
        self.register_buffer("offset", -mean / std, persistent=False)

    def load_pretrained(self) -> None:
        """Fetch DINOv2's weights from the Hugging Face hub, or from its local cache."""
        source: Any = timm.create_model(MODEL, pretrained=True, img_size=self.search_size)
        self.patch_embed.load_state_dict(source.patch_embed.proj.state_dict())
        self.cls_token.data.copy_(source.cls_token)
        self.pos_embed.data.copy_(source.pos_embed)
        for block, pretrained in zip([*self.early, *self.late], source.blocks, strict=False):
            block.load_state_dict(pretrained.state_dict())

    def freeze_costly_layers(self) -> None:
        self.requires_grad_(False)
        self.late.requires_grad_(True)

    def forward(self, crops: Tensor) -> Tensor:
        """(B, 1 + cells x cells, width) tokens. A smaller crop takes the middle positions."""
        cells = crops.shape[1] // PATCH
        middle = slice((self.cells - cells) // 2, (self.cells + cells) // 2)
        positions = self.pos_embed[:, 1:].unflatten(1, (self.cells, self.cells))[:, middle, middle]
        pixels = (crops.float() * self.gain + self.offset).permute(0, 3, 1, 2)
        patches = self.patch_embed(pixels).permute(0, 2, 3, 1) + positions
        summary = (self.cls_token + self.pos_embed[:, :1]).expand(len(crops), -1, -1)
        return self.early(torch.cat([summary, patches.flatten(1, 2)], 1))
