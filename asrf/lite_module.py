"""Training asrf-lite."""

from pathlib import Path

from asrf.box_module import BoxHeadModule
from asrf.lite_network import AsrfLiteNetwork
from followspot.networks.weights_file import WeightsFile
from followspot.presets.preset import find_weights


class LiteModule(BoxHeadModule):
    """asrf-lite. The backbone's BatchNorm statistics and its early stages are frozen.

    Args:
        backbone: The name of one of timm's MobileNets.
        search_size: The side of the search crop, a multiple of 16.
        context_size: The side, in either crop, of SiamFC's context square around the target.
        srfb: Use the Selective Receptive Field Block.
        msrf: Use the four branches of the Multi-Scale Receptive Field module.
        recall: Match a recent exemplar too. By default, only if `initial_weights` do.
        narrow: Cut every other batch's search crops down to the size of a narrow search.
        freeze_statistics_at: The share of training after which BatchNorm works as in tracking.
        pretrained: Download the backbone's ImageNet weights, unless other weights are loaded.
        initial_weights: A weights file, checkpoint or preset to start from.
    """

    network: AsrfLiteNetwork

    def __init__(
        self,
        backbone: str = "mobilenetv4_conv_small.e2400_r224_in1k",
        search_size: int = 224,
        context_size: int = 112,
        srfb: bool = True,
        msrf: bool = True,
        recall: bool | None = None,
        narrow: bool = False,
        learning_rate: float = 3e-3,
        backbone_learning_rate: float = 4e-4,
        weight_decay: float = 0.05,
        freeze_statistics_at: float = 0.85,
        pretrained: bool = True,
        initial_weights: Path | None = None,
    ) -> None:
        if recall is None and initial_weights:
            arguments = WeightsFile.open(find_weights(initial_weights)).record["arguments"]
            recall = arguments.get("recall")
        network = AsrfLiteNetwork(
            backbone, search_size, context_size, srfb=srfb, msrf=msrf, recall=bool(recall)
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
