"""Adam in the eigenbasis of each matrix's gradients (one-sided SOAP; Vyas et al., 2024).

On a CPU every step counts, and this learns the rare labels in far fewer steps than plain Adam.
"""

import torch
from torch import Tensor, nn

BETAS = (0.9, 0.98)
DECAY = 0.02
REFRESH = 60


class RotatedAdam:
    """The state of one parameter. Anything but a weight matrix gets plain AdamW."""

    def __init__(self, parameter: nn.Parameter, rate: float, *, rotate: bool) -> None:
        self.parameter = parameter
        self.rate = rate
        self.steps = 0
        # The basis is of the shorter side.
        self.flipped = rotate and parameter.shape[0] < parameter.shape[1]
        side = min(parameter.shape)
        self.mean, self.square = torch.zeros(parameter.shape), torch.zeros(parameter.shape)
        self.basis = torch.eye(side).bfloat16() if rotate else None
        self.spread = torch.zeros(side, side) if rotate else torch.zeros(0)

    @torch.no_grad()
    def step(self, share: float) -> None:
        """Move the parameter at this share of its peak rate, and forget its gradient."""
        gradient, self.parameter.grad = self.parameter.grad, None
        if gradient is None:
            return
        if self.basis is not None:
            gradient = gradient.bfloat16()
            self._follow(gradient.T if self.flipped else gradient)
            gradient = self._turned(gradient, self.basis).float()
        self.steps += 1
        self.mean.lerp_(gradient, 1 - BETAS[0])
        self.square.mul_(BETAS[1]).addcmul_(gradient, gradient, value=1 - BETAS[1])
        move = self.mean / self.square.sqrt().add_(1e-9)
        if self.basis is not None:
            move = self._turned(move.bfloat16(), self.basis.T).float()
        unbiased = (1 - BETAS[1] ** self.steps) ** 0.5 / (1 - BETAS[0] ** self.steps)
        self.parameter.mul_(1 - self.rate * share * DECAY).add_(move, alpha=-self.rate * share * unbiased)

    def _turned(self, values: Tensor, turn: Tensor) -> Tensor:
        return turn.T @ values if self.flipped else values @ turn

    def _follow(self, gradient: Tensor) -> None:
        """Keep the basis near the gradients' principal directions, and carry the moments over when it turns."""
        if self.steps % 4 == 0:
            self.spread.lerp_((gradient.T @ gradient).float(), 0.08)
        if self.basis is not None and (self.steps % REFRESH == 0 or self.steps in (4, 12)):
            basis = torch.linalg.eigh(self.spread / (self.spread.trace() + 1e-30) + 1e-7 * torch.eye(len(self.spread)))[
                1
            ]
            turn = self.basis.float().T @ basis
            self.mean, self.square, self.basis = (
                self._turned(self.mean, turn),
                self._turned(self.square, turn.square()),
                basis.bfloat16(),
            )
