"""The training loop."""

import time
from collections.abc import Callable, Iterator, Sequence
from random import Random

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from training.examples import IGNORED, Example
from training.network import LAYERS, Network
from training.optimiser import RotatedAdam

ROWS_PER_BATCH = 1000
WARM_UP = 0.03
HIDDEN_PIECES = 0.04


def fit(
    network: Network, epoch: Callable[[], list[Example]], epochs: int, rate: float, mask_piece: int
) -> Iterator[str]:
    """Train, and give a line of progress after each epoch."""
    optimisers = [
        RotatedAdam(value, rate * _rate_factor(name), rotate=value.dim() == 2 and min(value.shape) > 64)
        for name, value in network.named_parameters()
        if value.requires_grad
    ]
    for done in range(epochs):
        started, losses = time.monotonic(), []
        batches = _batches(epoch(), Random(done))
        network.train()
        for step, batch in enumerate(batches, 1):
            progress = (done + step / len(batches)) / epochs
            loss = _losses(network, batch, mask_piece)
            loss.sum().backward()  # type: ignore[no-untyped-call]
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
            for optimiser in optimisers:
                optimiser.step(min(progress / WARM_UP, 1, (1.01 - progress) / 0.7))
            losses.append(loss.detach())
        means = " ".join(f"{loss:.3f}" for loss in torch.stack(losses).mean(0))
        yield f"epoch {done + 1}/{epochs}: {len(batches)} steps, {time.monotonic() - started:.0f} s, losses {means}"


def _rate_factor(name: str) -> float:
    """What starts from nothing learns faster than what is pretrained; the lowest layers change least."""
    if "relation_bias" in name:
        return 40
    if name.startswith("layers."):
        return 0.88 ** (LAYERS - 1 - int(name.split(".")[1]))
    return 1 if name.startswith("norm") else 4


def _batches(examples: list[Example], rng: Random) -> list[list[Example]]:
    """Examples of about one length go together, so that little is padding."""
    batches: list[list[Example]] = [[]]
    for example in sorted(examples, key=lambda example: len(example.rows) + 4 * rng.random()):
        if (len(batches[-1]) + 1) * len(example.rows) > ROWS_PER_BATCH:
            batches.append([])
        batches[-1].append(example)
    rng.shuffle(batches)
    return batches


def _padded(arrays: Sequence[np.ndarray], fill: int) -> Tensor:
    shape = np.maximum(np.max([array.shape for array in arrays], 0), 1)
    padded = np.full((len(arrays), *shape), fill, arrays[0].dtype)
    for target, array in zip(padded, arrays, strict=True):
        target[tuple(map(slice, array.shape))] = array
    return torch.from_numpy(padded)


def _losses(network: Network, batch: list[Example], mask_piece: int) -> Tensor:
    rows = _padded([example.rows for example in batch], 0)
    tags = _padded([example.tags for example in batch], IGNORED)
    links = _padded([example.links for example in batch], IGNORED)
    # A hidden word must be told from its neighbours, as an unknown one will be.
    rows[:, :, 0].masked_fill_((torch.rand(rows.shape[:2]) < HIDDEN_PIECES) & (rows[:, :, 1] > 0), mask_piece)
    with torch.autocast("cpu", torch.bfloat16):
        outputs = network(rows, _padded([example.picks for example in batch], 0))
    *tag_scores, topics, present, link_scores = (output.float() for output in outputs)
    losses = [
        functional.cross_entropy(scores.flatten(0, 1), tags[:, :, n].flatten(), reduction="sum") * weight
        for n, (scores, weight) in enumerate(zip(tag_scores, (1, 0.5, 0.7, 0.5), strict=True))
    ]
    losses.append(-(topics.log_softmax(-1) * _padded([example.topics for example in batch], 0)).sum() * 0.5)
    wanted = _padded([example.present for example in batch], 0)
    losses.append(functional.binary_cross_entropy_with_logits(present, wanted, reduction="sum"))
    errors = functional.binary_cross_entropy_with_logits(link_scores, (links == 1).float(), reduction="none") * (
        links != IGNORED
    )
    spans = torch.tensor([max(len(example.picks), 4) for example in batch])
    losses += [(errors[..., 0].sum((1, 2)) * 4 / spans).sum(), errors[..., 1].sum() * 3]
    return torch.stack(losses) / 200
