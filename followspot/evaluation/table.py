"""The table of scores, for the terminal and the report."""

from typing import Any

COLUMNS = {
    "success_auc": "success AUC",
    "precision": "precision",
    "norm_precision": "norm. precision",
    "ao": "AO",
    "sr50": "SR 0.5",
    "sr75": "SR 0.75",
    "eao": "EAO",
    "accuracy": "accuracy",
    "robustness": "robustness",
    "failures": "failures",
    "keyframe_ratio": "keyframes",
    "fps": "fps",
}


def cell(key: str, value: float | None) -> str:
    return "-" if value is None else f"{value:.1f}" if key == "fps" else f"{value:.3f}"


def score_rows(summary: dict[str, dict[str, Any]]) -> list[list[str]]:
    """A header, then a row a tracker, and another without the sequences that it was trained on."""
    keys = [key for key in COLUMNS if any(key in scores for scores in summary.values())]
    rows = [["tracker", *(COLUMNS[key] for key in keys)]]
    for name, scores in summary.items():
        variants = {name + " *" * ("trained_on" in scores): scores}
        if unseen := scores.get("without_trained_on"):
            variants[f"{name}, unseen only"] = unseen
        rows += [[label, *(cell(k, row.get(k)) for k in keys)] for label, row in variants.items()]
    return rows


def remarks(summary: dict[str, dict[str, Any]]) -> list[str]:
    lines = [
        f"{name} minus {gap['from']}, {COLUMNS[gap['score']]}: {gap['value']:+.3f} "
        f"(95% interval {gap['low']:+.3f} to {gap['high']:+.3f})"
        for name, scores in summary.items()
        if (gap := scores.get("difference"))
    ]
    if any("trained_on" in scores for scores in summary.values()):
        lines.append("* includes sequences that the weights were trained on.")
    return lines + next(iter(summary.values())).get("notes", [])


def as_text(summary: dict[str, dict[str, Any]]) -> str:
    rows, first = score_rows(summary), next(iter(summary.values()))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    table = [
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in rows
    ]
    lines = [f"{first['benchmark']} ({first['protocol']})", "", *table, "", *remarks(summary)]
    return "\n".join(
        "".join(c if c.isprintable() else "?" for c in line) for line in lines
    ).rstrip()
