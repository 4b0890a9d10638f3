"""The ONNX Runtime engine: the CPU's fast path, which needs no torch."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import onnxruntime as ort

from followspot.crops import CropGeometry

if TYPE_CHECKING:
    from followspot.network import Network


class OnnxEngine:
    def __init__(
        self,
        graphs: dict[str, bytes],
        geometry: CropGeometry,
        threads: int,
        build_network: Callable[[], "Network"],
    ) -> None:
        ort.disable_telemetry_events()
        options = ort.SessionOptions()
        options.intra_op_num_threads = threads
        options.log_severity_level = 3
        options.add_session_config_entry(
            "session.force_spinning_stop", "1"
        )  # leave cores to decoding
        self.geometry, self.build_network = geometry, build_network
        self.sessions = {
            name: ort.InferenceSession(graph, options, ["CPUExecutionProvider"])
            for name, graph in graphs.items()
        }
        self.input_names = {
            name: [item.name for item in session.get_inputs()]
            for name, session in self.sessions.items()
        }

    @cached_property
    def network(self) -> "Network":
        return self.build_network()

    def run(self, graph: str, *inputs: np.ndarray) -> list[np.ndarray]:
        feed = dict(zip(self.input_names[graph], inputs, strict=True))
        return self.sessions[graph].run(None, feed)
