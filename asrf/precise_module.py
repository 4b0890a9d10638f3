"""Training precise."""

from pathlib import Path

from asrf.box_module import BoxHeadModule
from asrf.precise_network import PreciseNetwork
from followspot.training.module import stored_arguments


class PreciseModule(BoxHeadModule):
    """precise. DINOv2's early blocks are frozen.

    Args:
        early_blocks: Frozen blocks, which see each crop alone.
        late_blocks: Trained blocks, which see both crops.
        detail: Add asrf-lite's frozen features. By default, only if `initial_weights` do.
        narrow: Cut every other batch's search crops down to the size of a narrow search.
        freeze_statistics_at: The share of training after which BatchNorm works as in tracking.
        pretrained: Download DINOv2's weights, unless other weights are loaded.
        initial_weights: A weights file, checkpoint or preset to start from.
    """

    def __init__(
        self,
        early_blocks: int = 6,
        late_blocks: int = 3,
        narrow: bool = True,
        learning_rate: float = 2e-3,
        backbone_learning_rate: float = 2e-4,
        weight_decay: float = 0.05,
        freeze_statistics_at: float = 0.85,
        pretrained: bool = True,
        initial_weights: Path | None = None,
        detail: bool | None = None,
    ) -> None:
        has_detail = stored_arguments(initial_weights).get("detail", False)
        network = PreciseNetwork(
            early_blocks=early_blocks,
            late_blocks=late_blocks,
            detail=has_detail if detail is None else detail,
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
        if network.detail and not has_detail:
            self.borrow_layers(Path("asrf-lite"), ("backbone.",), network.detail)
