"""Preset files as release 0.2 wrote them, in today's terms."""

from typing import Any

MOVED = {
    "asrf.lite_tracker.LiteTracker": "asrf.box_tracker.BoxHeadTracker",
    "asrf.lite_network.LiteNetwork": "asrf.lite_network.AsrfLiteNetwork",
    "dfcnet.lite_tracker.LiteTracker": "dfcnet.lite_tracker.DfcnetLiteTracker",
    "dfcnet.lite_network.LiteNetwork": "dfcnet.lite_network.DfcnetLiteNetwork",
    "dfcnet.adaptive.AdaptiveTracker": "followspot.hybrid.tracker.IdentityTracker",
}
CALIBRATION = ("network_weight", "online_weight", "evidence_bias")  # once one list


def upgraded(content: dict[str, Any]) -> dict[str, Any]:
    content = {key: _moved(value) for key, value in content.items()}
    options = content.get("init_args")
    if isinstance(options, dict) and isinstance(values := options.get("calibration"), list):
        others = {name: value for name, value in options.items() if name != "calibration"}
        if len(values) == len(CALIBRATION):
            content["init_args"] = others | dict(zip(CALIBRATION, values, strict=True))
    return content


def _moved(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_moved, value))
    return MOVED.get(value, value) if isinstance(value, str) else value
