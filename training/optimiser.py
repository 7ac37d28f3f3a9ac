"""Adam, and what every model here needs beside it."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


def sigmoid(logits: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2), dtype=np.float32)


def quantised(weights: Floats) -> tuple[NDArray[np.int8], float]:
    """The weights as bytes, and what one unit of them is worth."""
    scale = float(np.abs(weights).max()) / 127
    return np.round(weights / scale).astype(np.int8), scale


class Adam:
    """Changes `parameters` in place. Its rate falls to nothing over `steps`."""

    def __init__(self, parameters: Sequence[Floats], rate: float, steps: int) -> None:
        self.parameters, self.rate, self.steps, self.done = parameters, rate, steps, 0
        self.means = [np.zeros_like(parameter) for parameter in parameters]
        self.squares = [np.zeros_like(parameter) for parameter in parameters]

    def step(self, gradients: Sequence[Floats]) -> None:
        self.done += 1
        rate = self.rate * (1 - (self.done - 1) / self.steps) / (1 - 0.9**self.done)
        for parameter, gradient, mean, square in zip(
            self.parameters, gradients, self.means, self.squares, strict=True
        ):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            parameter -= rate * mean / (np.sqrt(square / (1 - 0.99**self.done)) + 1e-8)
