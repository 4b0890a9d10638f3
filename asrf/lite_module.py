"""Training asrf-lite."""

from pathlib import Path

from torch import nn

from asrf.box_module import BoxHeadModule
from asrf.lite_network import BACKBONE, AsrfLiteNetwork
from followspot.training.module import stored_arguments


class LiteModule(BoxHeadModule):
    """asrf-lite. The backbone's BatchNorm statistics and its early stages are frozen.

    `srfb`, `msrf` and `recall` default to the form of `initial_weights`, which may be slim.
    Without those, the first two are on.

    Args:
        backbone: The name of one of timm's MobileNets.
        search_size: The side of the search crop, a multiple of 16.
        context_size: The side, in either crop, of SiamFC's context square around the target.
        srfb: Use the Selective Receptive Field Block.
        msrf: Use the four branches of the Multi-Scale Receptive Field module.
        recall: Match a recent exemplar too.
        narrow: Cut every other batch's search crops down to the size of a narrow search.
        early_layers: Train the backbone's early convolutions too, as pruned ones need.
        freeze_statistics_at: The share of training after which BatchNorm works as in tracking.
        pretrained: Download the backbone's ImageNet weights, unless other weights are loaded.
        initial_weights: A weights file, checkpoint or preset to start from.
    """

    network: AsrfLiteNetwork

    def __init__(
        self,
        backbone: str = BACKBONE,
        search_size: int = 224,
        context_size: int = 112,
        srfb: bool | None = None,
        msrf: bool | None = None,
        recall: bool | None = None,
        narrow: bool = False,
        learning_rate: float = 3e-3,
        backbone_learning_rate: float = 4e-4,
        weight_decay: float = 0.05,
        freeze_statistics_at: float = 0.85,
        pretrained: bool = True,
        initial_weights: Path | None = None,
        early_layers: bool = False,
    ) -> None:
        stored = stored_arguments(initial_weights)
        network = AsrfLiteNetwork(
            backbone,
            search_size,
            context_size,
            srfb=stored.get("srfb", True) if srfb is None else srfb,
            msrf=stored.get("msrf", True) if msrf is None else msrf,
            recall=stored.get("recall", False) if recall is None else recall,
            slim=stored.get("slim", False),
        )
        super().__init__(
            network,
            narrow,
            learning_rate,
            backbone_learning_rate,
            weight_decay,
            freeze_statistics_at,
            pretrained,
            initial_weights,
        )
        self.early_weights = network.backbone.early_weights() if early_layers else []
        for weight in self.early_weights:
            weight.requires_grad_(True)

    def backbone_parameters(self) -> list[nn.Parameter]:
        return list(dict.fromkeys([*super().backbone_parameters(), *self.early_weights]))
