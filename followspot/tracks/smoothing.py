"""Smoothing that looks both ways in time, so that it does not lag."""

import numpy as np


def smooth(times: np.ndarray, values: np.ndarray, width: float) -> tuple[np.ndarray, np.ndarray]:
    """(N, D) values and their rates of change, from a line fitted around each time.

    Neighbours are weighted by a Gaussian of deviation `width`. A steady motion stays exact, at the
    ends and with uneven times too. A lone value has the rate 0.
    """
    count = len(times)
    if count < 2:
        return values.copy(), np.zeros_like(values)
    step = max(float(np.median(np.diff(times))), 1e-6)
    width = max(width, step / 3)  # the next frames always count
    weight, moment, spread = np.ones((count, 1)), np.zeros((count, 1)), np.zeros((count, 1))
    total, product = values.astype(float), np.zeros(values.shape)
    for shift in range(1, min(int(3 * width / step) + 2, count)):
        early, late = slice(-shift), slice(shift, None)
        gaps = (times[late] - times[early])[:, None]
        weights = np.exp(-0.5 * np.minimum(gaps / width, 5 if shift == 1 else np.inf) ** 2)
        for here, there, offsets in ((early, late, gaps), (late, early, -gaps)):
            weight[here] += weights
            moment[here] += weights * offsets
            spread[here] += weights * offsets**2
            total[here] += weights * values[there]
            product[here] += weights * offsets * values[there]
    rates = (weight * product - moment * total) / np.maximum(weight * spread - moment**2, 1e-30)
    return (total - rates * moment) / weight, rates


def interpolate(wanted: np.ndarray, known: np.ndarray, values: np.ndarray) -> np.ndarray:
    """(N, D) `values` at the places `known`, at those `wanted`. Past the ends they are held."""
    return np.column_stack([np.interp(wanted, known, column) for column in values.T])
