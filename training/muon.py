"""The Muon optimiser of Jordan and others (2024), in 32-bit floats.

PyTorch's own works in bfloat16, which makes training several times slower on a CPU that has to emulate it.
"""

from typing import Any

import torch
from torch import Tensor
from torch.optim import Optimizer

MOMENTUM = 0.95
# The odd polynomial that, applied five times, takes every singular value to about 1.
LINEAR, CUBIC, QUINTIC = 3.4445, -4.7750, 2.0315


def nearly_orthogonal(matrix: Tensor) -> Tensor:
    if matrix.shape[0] > matrix.shape[1]:
        return nearly_orthogonal(matrix.T).T
    matrix = matrix / matrix.norm().clamp(min=1e-7)
    for _ in range(5):
        square = matrix @ matrix.T
        matrix = LINEAR * matrix + (CUBIC * square + QUINTIC * square @ square) @ matrix
    return matrix


class Muon(Optimizer):
    """Momentum whose step is equally long in every direction of a matrix."""

    def __init__(self, matrices: list[Tensor], rate: float, weight_decay: float) -> None:
        super().__init__(matrices, {"lr": rate})
        self.weight_decay = weight_decay
        self.averages = [torch.zeros_like(matrix) for matrix in matrices]

    def step(self, closure: Any = None) -> Any:
        [group] = self.param_groups
        with torch.no_grad():
            for matrix, average in zip(group["params"], self.averages, strict=True):
                average.lerp_(matrix.grad, 1 - MOMENTUM)
                direction = nearly_orthogonal(matrix.grad.lerp(average, MOMENTUM))
                tallness = max(1, matrix.shape[0] / matrix.shape[1])
                matrix -= group["lr"] * (self.weight_decay * matrix + tallness**0.5 * direction)
