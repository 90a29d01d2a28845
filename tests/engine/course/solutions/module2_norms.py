import torch
from module1_basics import centre
from torch import Tensor, nn


class RMSNorm(nn.Module):
    """x / sqrt(mean(x^2) + eps) * weight, over the last axis. Key: weight."""

    def __init__(self, width: int, eps: float = 1e-5) -> None:
        super().__init__()
        ### BEGIN SOLUTION: create the gain, and keep eps.
        self.eps = eps
        self.weight = nn.Parameter(torch.ones(width))
        ### END SOLUTION

    def forward(self, x: Tensor) -> Tensor:
        ### BEGIN SOLUTION: divide each vector by its root mean square, then apply the gain.
        return x / (x.square().mean(-1, keepdim=True) + self.eps).sqrt() * self.weight
        ### END SOLUTION


class Stack(nn.Module):
    """Centre x, then two linear layers with no bias, then dropout. Keys: layers.N.weight."""

    def __init__(self, width: int, dropout: float = 0.0) -> None:
        super().__init__()
        ### BEGIN SOLUTION: create the layers.
        self.layers = nn.ModuleList([nn.Linear(width, width, bias=False) for _ in range(2)])
        self.dropout = nn.Dropout(dropout)
        ### END SOLUTION

    def forward(self, x: Tensor) -> Tensor:
        ### BEGIN SOLUTION: run them in order.
        return self.dropout(self.layers[1](self.layers[0](centre(x))))
        ### END SOLUTION
