import torch
from module1_basics import centre
from torch import Tensor, nn


class RMSNorm(nn.Module):
    """x / sqrt(mean(x^2) + eps) * weight, over the last axis. Key: weight."""

    def __init__(self, width: int, eps: float = 1e-5) -> None:
        super().__init__()
        # TODO: create the gain, and keep eps.
        raise NotImplementedError("RMSNorm.__init__")

    def forward(self, x: Tensor) -> Tensor:
        # TODO: divide each vector by its root mean square, then apply the gain.
        raise NotImplementedError("RMSNorm.forward")


class Stack(nn.Module):
    """Centre x, then two linear layers with no bias, then dropout. Keys: layers.N.weight."""

    def __init__(self, width: int, dropout: float = 0.0) -> None:
        super().__init__()
        # TODO: create the layers.
        raise NotImplementedError("Stack.__init__")

    def forward(self, x: Tensor) -> Tensor:
        # TODO: run them in order.
        raise NotImplementedError("Stack.forward")
