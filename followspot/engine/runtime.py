"""The ONNX Runtime engine: the CPU's fast path, which needs no torch."""

import os
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import onnxruntime as ort

from followspot.engine.graphs import Graphs, OnnxGraph
from followspot.errors import InputError
from followspot.networks.weights_file import WeightsFile

if TYPE_CHECKING:
    from followspot.networks.base import Network

_INHERITED: list[object] = []  # sessions from before a fork: closing one would wait for its threads


class OnnxEngine:
    """It never changes, so copies share it. A pickle holds the graphs and their weights."""

    def __init__(
        self,
        graphs: Graphs,
        weights: WeightsFile,
        threads: int,
        build_network: Callable[[], "Network"],
    ) -> None:
        self.graphs, self.weights, self.threads = graphs, weights, threads
        self.geometry, self.build_network = weights.geometry, build_network
        self.calibration = weights.calibration
        self.arrays = weights.arrays()
        self.values: dict[str, ort.OrtValue] = {}  # kept alive for the sessions
        self.sessions: dict[str, ort.InferenceSession] = {}
        self.input_names: dict[str, list[str]] = {}
        self.process = os.getpid()
        self._start_sessions()

    def _start_sessions(self) -> None:
        self.process = os.getpid()
        ort.disable_telemetry_events()
        fed = {name for graph in self.graphs.values() for name in graph.weights}
        self.values = {
            name: ort.OrtValue.ortvalue_from_numpy(self.arrays[name].astype(np.float32))
            for name in fed & self.arrays.keys()
        }
        self.sessions = {name: self._session(graph) for name, graph in self.graphs.items()}
        self.input_names = {
            name: [item.name for item in session.get_inputs()]
            for name, session in self.sessions.items()
        }

    def _session(self, graph: OnnxGraph) -> ort.InferenceSession:
        options = ort.SessionOptions()
        options.intra_op_num_threads = self.threads
        options.log_severity_level = 4
        options.add_session_config_entry("session.force_spinning_stop", "1")  # decoding needs cores
        try:
            values = [self.values[name] for name in graph.weights]
            options.add_external_initializers(graph.weights, values)
            return ort.InferenceSession(graph.model, options, ["CPUExecutionProvider"])
        except (KeyError, ort.capi.onnxruntime_pybind11_state.Fail):
            raise InputError(
                f"{self.weights.path} is damaged: its tensors do not fit its record"
            ) from None

    @cached_property
    def network(self) -> "Network":
        return self.build_network()

    def run(self, graph: str, *inputs: np.ndarray) -> list[np.ndarray]:
        if self.threads > 1 and self.process != os.getpid():  # a fork has none of their threads
            _INHERITED.append((self.sessions, self.values))
            self._start_sessions()
        feed = dict(zip(self.input_names[graph], inputs, strict=True))
        return self.sessions[graph].run(None, feed)

    def __deepcopy__(self, memo: dict[int, Any]) -> "OnnxEngine":
        return self

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"values": {}, "sessions": {}}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._start_sessions()
