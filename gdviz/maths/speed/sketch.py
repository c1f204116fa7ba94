"""The cost at many points of a plane or a line, as exactly as a picture needs."""

import numpy as np

from gdviz.common.arrays import Floats, blocks
from gdviz.common.progress import report
from gdviz.maths.model_cost import ModelCost
from gdviz.maths.penalty import Penalty
from gdviz.maths.speed.blocks import BLOCK, block_rows, sum_in_blocks
from gdviz.maths.speed.qr import compress


def sketch(cost: ModelCost, frame: Floats, weights: Floats) -> Floats:
    """The costs at `weights @ frame`, for a model with one layer."""
    # Scores are linear in θ, so the frame's own scores serve every point on it.
    scores, Y, outputs = cost.scores(frame).swapaxes(0, 1), cost.Y, cost.network.outputs
    precision: type[np.floating] = np.float64
    if cost.loss.constant_curvature:
        few, Y = compress(scores[0], Y)
        scores = few[None]
    elif 0.5 < np.abs(scores[:, 1:]).max() < 1e15 and np.abs(Y).max() < 1000:
        precision = np.float32  # twice as fast, and enough unless the view is tiny or vast
    scores, Y = scores.astype(precision), Y.astype(precision)

    def share(points: Floats, rows: slice) -> Floats:
        return cost.loss.total((points @ scores[..., rows]).swapaxes(0, 1), Y[rows])[:, 0]

    costs = np.empty(len(weights))
    for part in blocks(len(weights), 500 * BLOCK // (len(Y) * outputs)):
        report(part.start / len(weights))
        costs[part] = sum_in_blocks(
            share, weights[part].astype(precision), len(Y), block_rows(outputs)
        )
    return costs / cost.m + sketch_penalty(cost.penalty, frame, weights)


def sketch_penalty(penalty: Penalty, frame: Floats, weights: Floats) -> Floats:
    values = np.zeros(len(weights))
    if penalty.l2 is not None:
        values += ((weights @ ((frame * penalty.l2) @ frame.T)) * weights).sum(axis=-1) / 2
    if penalty.l1 is not None:
        for part in blocks(len(weights), 8 * BLOCK // frame.shape[1]):
            values[part] += penalty.l1_value(weights[part] @ frame)
    return values
